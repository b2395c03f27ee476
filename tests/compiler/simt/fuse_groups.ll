; RUN CHECK with fuse_groups

declare i64 @__weft_group_id_0()
declare i64 @__weft_local_id_0()
declare void @__weft_barrier(i32, i32) convergent

; Each group has its own local memory and its own atomic update, and they share a load and the barrier.
; CHECK-LABEL: @shares(
; CHECK: [[FIRST:%.+]] = getelementptr i8, ptr addrspace(3) %tile, i32 128
; CHECK: [[SECOND:%.+]] = getelementptr i8, ptr addrspace(3) %tile, i32 384
; CHECK: body:
; CHECK: %common = load i64
; CHECK-NOT: load
; CHECK: store i64 {{.*}}, ptr addrspace(3) [[FIRST]]
; CHECK-NEXT: store i64 {{.*}}, ptr addrspace(3) [[SECOND]]
; CHECK-NEXT: call void @__weft_barrier
; CHECK-NEXT: atomicrmw
; CHECK-NEXT: atomicrmw
; CHECK-NEXT: ret void
define void @shares(ptr addrspace(1) %table, ptr addrspace(3) %tile) {
body:
  %group = call i64 @__weft_group_id_0()
  %common = load i64, ptr addrspace(1) %table
  %sum = add i64 %common, %group
  store i64 %sum, ptr addrspace(3) %tile
  call void @__weft_barrier(i32 1, i32 1)
  %old = atomicrmw add ptr addrspace(1) %table, i64 1 monotonic
  ret void
}

; CHECK-LABEL: @a_barrier_that_only_some_groups_reach(
; CHECK-NOT: one_by_one
define void @a_barrier_that_only_some_groups_reach() {
  %group = call i64 @__weft_group_id_0()
  %is_first = icmp eq i64 %group, 0
  br i1 %is_first, label %wait, label %end
wait:
  call void @__weft_barrier(i32 1, i32 1)
  br label %end
end:
  ret void
}

; CHECK-LABEL: @a_loop_that_waits(
; CHECK-NOT: one_by_one
; CHECK: ret void
define void @a_loop_that_waits(ptr addrspace(1) %turn) {
entry:
  %group = call i64 @__weft_group_id_0()
  br label %loop
loop:
  %seen = load volatile i64, ptr addrspace(1) %turn
  %is_own = icmp eq i64 %seen, %group
  br i1 %is_own, label %end, label %loop
end:
  ret void
}
