; RUN CHECK with yield_in_polling_loops

; CHECK-LABEL: @waits_for_a_flag(
; CHECK: loop:
; CHECK-NEXT: call void @__weft_yield()
define void @waits_for_a_flag(ptr addrspace(1) %flag) {
  br label %loop
loop:
  %seen = load atomic i32, ptr addrspace(1) %flag acquire, align 4
  %unset = icmp eq i32 %seen, 0
  br i1 %unset, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: @retries_an_update(
; CHECK-NOT: yield
define void @retries_an_update(ptr addrspace(1) %sum) {
entry:
  br label %loop
loop:
  %old = phi i32 [ 0, %entry ], [ %seen, %loop ]
  %new = mul i32 %old, 3
  %result = cmpxchg ptr addrspace(1) %sum, i32 %old, i32 %new monotonic monotonic
  %seen = extractvalue { i32, i1 } %result, 0
  %done = extractvalue { i32, i1 } %result, 1
  br i1 %done, label %end, label %loop
end:
  ret void
}

; CHECK-LABEL: @takes_tickets(
; CHECK-NOT: yield
; CHECK: ret void
define void @takes_tickets(ptr addrspace(1) %next) {
  br label %loop
loop:
  %ticket = atomicrmw add ptr addrspace(1) %next, i32 1 monotonic
  %more = icmp ult i32 %ticket, 100
  br i1 %more, label %loop, label %end
end:
  ret void
}
