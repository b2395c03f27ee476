; RUN CHECK with distrust_alignment

; CHECK: load <16 x float>, ptr addrspace(1) %global, align 4
; CHECK: store <16 x float> %x, ptr addrspace(3) %local, align 4
; CHECK: store i16 1, ptr addrspace(4) %generic, align 2
; CHECK: store double 1.{{.*}}, ptr addrspace(1) %global, align 1
; CHECK: memcpy{{.*}}(ptr align 4 %private, ptr addrspace(1) align 4 %global
define void @item(ptr addrspace(1) %global, ptr addrspace(3) %local, ptr addrspace(4) %generic, ptr %private) {
  %x = load <16 x float>, ptr addrspace(1) %global, align 64
  store <16 x float> %x, ptr addrspace(3) %local, align 64
  store i16 1, ptr addrspace(4) %generic, align 32
  store double 1.0, ptr addrspace(1) %global, align 1
  call void @llvm.memcpy.p0.p1.i64(ptr align 32 %private, ptr addrspace(1) align 32 %global, i64 64, i1 false)
  ret void
}
