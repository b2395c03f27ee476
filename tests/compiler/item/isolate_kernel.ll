; RUN CHECK with isolate_kernel --disjoint 0 --known 2:5 --known 4:18

; CHECK-NOT: @_unused
; CHECK: define internal void @k(
; CHECK-NOT: @_other
; CHECK: define void @weft.k(ptr addrspace(1) "weft-disjoint" %a, ptr addrspace(1) %b, i32 %n,
; CHECK-SAME: ptr noalias readonly align 8 dereferenceable(16) %pair, i32 %sampler)
; CHECK: [[SAMPLER:%.*]] = call target("spirv.Sampler") @__translate_sampler_initializer(i32 18)
; CHECK: call void @k({{.*}} %a, {{.*}} %b, i32 5, ptr byval({ i64, i64 }) align 8 %pair, {{.*}} [[SAMPLER]])
@_unused = global i32 0

define spir_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %n, ptr byval({ i64, i64 }) align 8 %pair,
                           target("spirv.Sampler") %sampler) {
  ret void
}

define spir_kernel void @_other() {
  store i32 1, ptr @_unused
  ret void
}
