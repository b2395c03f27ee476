; RUN CHECK with emulate_lockstep

; The load, the store and the latch are stops, in that order. The kernel's barrier ranks after them all, and
; gives its flags to the one in the loop.
; CHECK-LABEL: @steps(
; CHECK: {{^}}round:
; CHECK: call void @__weft_barrier(i32 3,
; CHECK: switch i32 %rank
; CHECK-NEXT: i32 0,
; CHECK-NEXT: i32 1,
; CHECK-NEXT: i32 2,
; CHECK-NEXT: i32 3,
; CHECK-NEXT: i32 1073741827,
; CHECK-NEXT: ]
define void @steps(ptr addrspace(3) %from, ptr addrspace(3) %to, i32 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %value = load volatile i32, ptr addrspace(3) %from
  store volatile i32 %value, ptr addrspace(3) %to
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  call void @__weft_barrier(i32 2, i32 1)
  ret void
}

declare void @__weft_barrier(i32, i32)
