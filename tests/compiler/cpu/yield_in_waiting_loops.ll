; RUN CHECK with yield_in_waiting_loops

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

; CHECK-LABEL: @swaps_only_when_free(
; CHECK: call void @__weft_yield()
define void @swaps_only_when_free(ptr addrspace(1) %lock) {
  br label %loop
loop:
  %seen = load volatile i32, ptr addrspace(1) %lock
  %free = icmp sgt i32 %seen, 0
  br i1 %free, label %swap, label %loop
swap:
  %result = cmpxchg ptr addrspace(1) %lock, i32 %seen, i32 0 monotonic monotonic
  %done = extractvalue { i32, i1 } %result, 1
  br i1 %done, label %end, label %loop
end:
  ret void
}

; The atomic's result controls a store, but not the loop's exit.
; CHECK-LABEL: @visits_neighbours(
; CHECK-NOT: yield
; CHECK: ret void
define void @visits_neighbours(ptr addrspace(1) "weft-disjoint" %seen, ptr addrspace(1) "weft-disjoint" %links) {
entry:
  br label %loop
loop:
  %node = phi i64 [ 1, %entry ], [ %next, %follow ]
  %mark = getelementptr i32, ptr addrspace(1) %seen, i64 %node
  %old = atomicrmw xchg ptr addrspace(1) %mark, i32 1 monotonic
  %new = icmp eq i32 %old, 0
  br i1 %new, label %note, label %follow
note:
  store i32 2, ptr addrspace(1) %seen
  br label %follow
follow:
  %link = getelementptr i64, ptr addrspace(1) %links, i64 %node
  %next = load i64, ptr addrspace(1) %link
  %more = icmp ne i64 %next, 0
  br i1 %more, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: @waits_as_a_group(
; CHECK-NOT: yield
; CHECK: ret void
define void @waits_as_a_group(ptr addrspace(1) %flag) {
  br label %loop
loop:
  call void @__weft_barrier(i32 1, i32 1)
  %seen = load atomic i32, ptr addrspace(1) %flag acquire, align 4
  %unset = icmp eq i32 %seen, 0
  br i1 %unset, label %loop, label %end
end:
  ret void
}

declare void @__weft_barrier(i32, i32) convergent
