; RUN CHECK with lower_nvptx_atomics

; CHECK-LABEL: @orders(
; CHECK-NEXT: atomicrmw add {{.*}} syncscope("device") monotonic
; CHECK-NEXT: "fence.acq_rel.gpu;"
; CHECK-NEXT: store volatile i32 1, ptr addrspace(1)
; CHECK-NEXT: load volatile i32, ptr addrspace(3)
; CHECK-NEXT: "fence.acq_rel.cta;"
; CHECK-NEXT: "membar.gl;"
; CHECK-NEXT: cmpxchg {{.*}} monotonic monotonic
; CHECK-NEXT: "fence.acq_rel.gpu;"
; CHECK-NEXT: "membar.cta;"
; CHECK-NEXT: ret
define void @orders(ptr addrspace(1) %global, ptr addrspace(3) %local) {
  %a = atomicrmw add ptr addrspace(1) %global, i32 1 monotonic
  store atomic i32 1, ptr addrspace(1) %global release, align 4
  %b = load atomic i32, ptr addrspace(3) %local acquire, align 4
  %c = cmpxchg ptr addrspace(1) %global, i32 0, i32 1 seq_cst seq_cst
  fence syncscope("singlethread") seq_cst
  ret void
}
