; RUN CHECK with renumber_address_spaces

; CHECK: @table = internal addrspace(1) constant
; CHECK: @pointers = internal addrspace(1) constant { ptr addrspace(1) } { ptr addrspace(1) @table }
@table = addrspace(2) constant [2 x i32] [i32 1, i32 2]
@pointers = addrspace(2) constant {ptr addrspace(2)} {ptr addrspace(2) @table}

; CHECK-LABEL: define void @kernel(ptr %generic, ptr addrspace(3) %argument, ptr %out)
; CHECK: load ptr addrspace(1), ptr addrspace(1) @pointers, {{.*}}!invariant.load
; CHECK: call void @llvm.memcpy.p0.p1.i64(ptr %generic,
; CHECK: store ptr %variable, ptr %out
; CHECK: store ptr null, ptr %out
; CHECK: %known = addrspacecast ptr addrspace(3) %argument to ptr
; CHECK: [[NULL:%.*]] = icmp eq ptr addrspace(3) %loaded, null
; CHECK: select i1 [[NULL]], ptr null, ptr
define void @kernel(ptr addrspace(4) %generic, ptr addrspace(3) %argument, ptr %out) {
  %variable = alloca i32
  %constant = load ptr addrspace(2), ptr addrspace(2) @pointers
  call void @llvm.memcpy.p4.p2.i64(ptr addrspace(4) %generic, ptr addrspace(2) %constant, i64 8, i1 false)
  %same = addrspacecast ptr %variable to ptr addrspace(4)
  store ptr addrspace(4) %same, ptr %out
  store ptr addrspace(4) addrspacecast (ptr addrspace(3) null to ptr addrspace(4)), ptr %out
  %known = addrspacecast ptr addrspace(3) %argument to ptr addrspace(4)
  %loaded = load ptr addrspace(3), ptr %out
  %unknown = addrspacecast ptr addrspace(3) %loaded to ptr addrspace(4)
  ret void
}
