; RUN CHECK with structurize

; CHECK-LABEL: constructs of diamond
; CHECK-NEXT: selection entry merges at
; CHECK-NEXT: constructs of two_entries
; CHECK: loop

; CHECK-LABEL: define void @diamond(
; CHECK: call void @_shared()
; CHECK-NOT: call void @_shared()
define void @diamond(i1 %a, ptr %out) {
entry:
  br i1 %a, label %left, label %right
left:
  store i32 1, ptr %out
  br label %join
right:
  store i32 2, ptr %out
  br label %join
join:
  call void @_shared()
  ret void
}

; The usual cure for a loop with two entries would copy the call, which may be a barrier.
; CHECK-LABEL: define void @two_entries(
; CHECK: call void @_shared()
; CHECK-NOT: call void @_shared()
; CHECK: }
define void @two_entries(i1 %a, ptr %out) {
entry:
  br i1 %a, label %first, label %second
first:
  call void @_shared()
  br label %second
second:
  %again = load volatile i1, ptr %out
  br i1 %again, label %first, label %end
end:
  ret void
}

declare void @_shared() convergent
