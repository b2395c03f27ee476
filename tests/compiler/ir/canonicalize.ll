; RUN CHECK with canonicalize

; CHECK-LABEL: @exits(
; CHECK-NOT: switch
; CHECK-NOT: unreachable
; CHECK: ret void
; CHECK-NOT: ret void
define void @exits(i32 %x) {
  switch i32 %x, label %a [ i32 1, label %b
                            i32 2, label %c ]
a:
  ret void
b:
  ret void
c:
  unreachable
}

; CHECK-LABEL: @two_ways_in(
; CHECK: header:
define void @two_ways_in(i1 %skip, i1 %again) {
  br i1 %skip, label %second, label %first
first:
  br label %second
second:
  br i1 %again, label %first, label %end
end:
  ret void
}

; CHECK-LABEL: @loop(
; CHECK: br i1 %again, label %latch, label %end
; CHECK: latch:
; CHECK-NEXT: br label %loop
; CHECK: %next.lcssa = phi i32
define void @loop(ptr %out, i1 %again) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  br i1 %again, label %loop, label %end
end:
  store i32 %next, ptr %out
  ret void
}
