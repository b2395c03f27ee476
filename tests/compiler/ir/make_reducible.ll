; RUN CHECK with make_reducible

; CHECK-LABEL: @two_entries(
; CHECK: header:
; CHECK-DAG: %x = phi i32 {{.*}}poison
; CHECK-DAG: %y = phi i32 {{.*}}poison
; CHECK: %target = phi i32
; CHECK-NEXT: switch i32 %target
define i32 @two_entries(i1 %first, i32 %n) {
entry:
  br i1 %first, label %a, label %b
a:
  %x = phi i32 [ 0, %entry ], [ %y, %b ], [ %more, %a ]
  %more = add i32 %x, 1
  %again = icmp ult i32 %more, %n
  br i1 %again, label %a, label %b
b:
  %y = phi i32 [ 1, %entry ], [ %more, %a ]
  %done = icmp ugt i32 %y, 9
  br i1 %done, label %end, label %a
end:
  ret i32 %y
}

; CHECK-LABEL: @plain_loop(
; CHECK-NOT: header
; CHECK: ret void
define void @plain_loop(i1 %again) {
  br label %loop
loop:
  br i1 %again, label %loop, label %end
end:
  ret void
}
