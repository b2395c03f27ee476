; RUN CHECK with spell_out_mixed_strides

; CHECK-LABEL: @two_views(
; CHECK: mul {{.*}}i64 %i, 8
; CHECK: mul {{.*}}i64 %i, 4
; CHECK: getelementptr inbounds i32, ptr addrspace(1) %out
define void @two_views(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
  %i = zext i32 %id to i64
  %pair = getelementptr inbounds <2 x i32>, ptr addrspace(1) %in, i64 %i
  %word = getelementptr inbounds i32, ptr addrspace(1) %in, i64 %i
  %result = getelementptr inbounds i32, ptr addrspace(1) %out, i64 %i
  ret void
}
