; RUN CHECK with place_local_variables

; CHECK-NOT: addrspace(3) global
; CHECK: define void @item(ptr addrspace(3) %argument)
; CHECK-DAG: %wide = getelementptr i8, ptr addrspace(3) {{.*}}, i64 0
; CHECK-DAG: %narrow = getelementptr i8, ptr addrspace(3) {{.*}}, i64 32
; CHECK-DAG: call ptr addrspace(3) @__weft_local_memory()
; CHECK: store i64 1, ptr addrspace(3) %wide
@wide = internal addrspace(3) global [4 x i64] undef, align 8
@narrow = internal addrspace(3) global [4 x i8] undef, align 1

define void @item(ptr addrspace(3) "weft-disjoint" %argument) {
  store i64 1, ptr addrspace(3) @wide
  store i8 2, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @narrow, i64 1)
  ret void
}
