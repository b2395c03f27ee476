; RUN STREAM with canonicalize mark_streaming_stores widen --lanes 16 --large 0 --large 1 --disjoint 0 --disjoint 1
; RUN SHARED with canonicalize mark_streaming_stores widen --lanes 16 --large 0 --large 1
; RUN AHEAD with canonicalize widen tidy prefetch_far_walks --lanes 16 --large 0

; STREAM-LABEL: @copy
; STREAM: store <16 x float> {{.*}} align 64, !nontemporal
; STREAM-NOT: nontemporal
; STREAM-LABEL: @column
; SHARED-LABEL: @copy
; SHARED-NOT: nontemporal
define void @copy(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %x = call i64 @__weft_local_id_0()
  %from = getelementptr float, ptr addrspace(1) %in, i64 %x
  %to = getelementptr float, ptr addrspace(1) %out, i64 %x
  %value = load float, ptr addrspace(1) %from
  store float %value, ptr addrspace(1) %to
  store float 0.0, ptr addrspace(1) %from
  ret void
}

; AHEAD-LABEL: @column
; AHEAD: mul i64 %pitch, 24
; AHEAD: call void @llvm.prefetch
; AHEAD-NOT: call void @llvm.prefetch
define void @column(ptr addrspace(1) %large, ptr addrspace(1) %small, i64 %pitch) {
entry:
  %x = call i64 @__weft_local_id_0()
  br label %loop
loop:
  %row = phi i64 [ 0, %entry ], [ %next, %loop ]
  %index = add i64 %row, %x
  %from = getelementptr float, ptr addrspace(1) %large, i64 %index
  %to = getelementptr float, ptr addrspace(1) %small, i64 %index
  %value = load float, ptr addrspace(1) %from
  store float %value, ptr addrspace(1) %to
  %next = add i64 %row, %pitch
  %again = icmp ult i64 %next, 1000000
  br i1 %again, label %loop, label %end
end:
  ret void
}

declare i64 @__weft_local_id_0()
