; RUN CHECK with record_scopes
; RUN FLAT with record_scopes flatten_sync_scopes

; CHECK-LABEL: @constant(
; CHECK-NEXT: @__weft_barrier(i32 1, i32 1)
; CHECK-NEXT: atomicrmw add ptr addrspace(1) %p, i32 1 syncscope("workgroup") monotonic
; CHECK-NEXT: fence syncscope("subgroup") acquire, !weft.fence_flags [[GLOBAL:![0-9]+]]
; CHECK-NEXT: fence syncscope("device") release, !weft.fence_flags [[GLOBAL]]
; CHECK-NEXT: fence syncscope("device") seq_cst, !weft.fence_flags [[LOCAL:![0-9]+]]
; CHECK-NEXT: ret
; FLAT-LABEL: @constant(
; FLAT: atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
; FLAT-NEXT: fence syncscope("singlethread") acquire
; FLAT-NEXT: fence release
; FLAT-NEXT: fence syncscope("singlethread") seq_cst
define void @constant(ptr addrspace(1) %p) {
  call void @__weft_barrier(i32 1, i32 1)
  %scoped = call ptr addrspace(1) @__weft_in_scope_global(ptr addrspace(1) %p, i32 1)
  atomicrmw add ptr addrspace(1) %scoped, i32 1 monotonic
  call void @__weft_fence(i32 2, i32 2, i32 4)
  call void @__weft_fence(i32 2, i32 3, i32 2)
  call void @__weft_fence(i32 1, i32 5, i32 2)
  call void @__weft_fence(i32 2, i32 0, i32 2) ; A relaxed fence does nothing.
  ret void
}

; CHECK-LABEL: @unknown_means_widest(
; CHECK-NEXT: @__weft_barrier(i32 7, i32 3)
; CHECK-NEXT: atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
; CHECK-NEXT: fence seq_cst, !weft.fence_flags [[ALL:![0-9]+]]
define void @unknown_means_widest(ptr addrspace(1) %p, i32 %any) {
  call void @__weft_barrier(i32 %any, i32 %any)
  %scoped = call ptr addrspace(1) @__weft_in_scope_global(ptr addrspace(1) %p, i32 %any)
  atomicrmw add ptr addrspace(1) %scoped, i32 1 monotonic
  call void @__weft_fence(i32 %any, i32 %any, i32 %any)
  ret void
}

; CHECK: [[GLOBAL]] = !{i32 2}
; CHECK: [[LOCAL]] = !{i32 1}
; CHECK: [[ALL]] = !{i32 7}

declare void @__weft_barrier(i32, i32)
declare void @__weft_fence(i32, i32, i32)
declare ptr addrspace(1) @__weft_in_scope_global(ptr addrspace(1), i32)
