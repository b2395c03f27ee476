; RUN CHECK with canonicalize widen tidy
; RUN MASKS with canonicalize widen tidy --mask-registers
; RUN ROWS with canonicalize widen tidy --rows 2
; RUN WIDEST with canonicalize widen tidy --lanes 128

; CHECK-LABEL: @pairs_are_one_block(
; CHECK: [[BLOCK:%.*]] = load <8 x float>
; CHECK: shufflevector <8 x float> [[BLOCK]], {{.*}} <i32 1, i32 3, i32 5, i32 7>
; CHECK: store <4 x float>
define void @pairs_are_one_block(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = call i64 @__weft_local_id_0()
  %from = getelementptr <2 x float>, ptr addrspace(1) %in, i64 %x
  %pair = load <2 x float>, ptr addrspace(1) %from
  %second = extractelement <2 x float> %pair, i64 1
  %to = getelementptr float, ptr addrspace(1) %out, i64 %x
  store float %second, ptr addrspace(1) %to
  ret void
}

; CHECK-LABEL: @clamped_index_is_tested(
; CHECK: br i1 {{.*}}, label %usual, label %otherwise
; CHECK: usual:
; CHECK: load <4 x float>
; CHECK: otherwise:
; CHECK: @llvm.masked.gather
define void @clamped_index_is_tested(ptr addrspace(1) %in, ptr addrspace(1) %out, i64 %last) {
  %x = call i64 @__weft_local_id_0()
  %clamped = call i64 @llvm.umin.i64(i64 %x, i64 %last)
  %from = getelementptr float, ptr addrspace(1) %in, i64 %clamped
  %value = load float, ptr addrspace(1) %from
  %to = getelementptr float, ptr addrspace(1) %out, i64 %x
  store float %value, ptr addrspace(1) %to
  ret void
}

; CHECK-LABEL: @indirect(
; CHECK: [[INDEX:%.*]] = load <4 x i32>
; CHECK: getelementptr [4 x i8], ptr addrspace(1) %in, <4 x i32> [[INDEX]]
; CHECK: @llvm.masked.gather
; CHECK-COUNT-4: store i32
; MASKS-LABEL: @indirect(
; MASKS: @llvm.masked.scatter
define void @indirect(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = call i64 @__weft_local_id_0()
  %at = getelementptr i32, ptr addrspace(1) %in, i64 %x
  %index = load i32, ptr addrspace(1) %at
  %offset = sext i32 %index to i64
  %from = getelementptr i32, ptr addrspace(1) %in, i64 %offset
  %value = load i32, ptr addrspace(1) %from
  %to = getelementptr i32, ptr addrspace(1) %out, i64 %offset
  store i32 %value, ptr addrspace(1) %to
  ret void
}

; One thread owns local memory, so it may write back the inactive lanes' elements. In global memory it may not.
; CHECK-LABEL: @masked_stores(
; CHECK: [[OLD:%.*]] = load <4 x i32>, ptr addrspace(3)
; CHECK: [[NEW:%.*]] = select <4 x i1> {{.*}} splat (i32 1), <4 x i32> [[OLD]]
; CHECK: store <4 x i32> [[NEW]], ptr addrspace(3)
; CHECK: @llvm.masked.store.v4i32.p1
; MASKS-LABEL: @masked_stores(
; MASKS: store <4 x i32> {{.*}}, ptr addrspace(3)
; MASKS: @llvm.masked.store.v4i32.p1
define void @masked_stores(ptr addrspace(3) %local, ptr addrspace(1) %global, i64 %n) {
  %x = call i64 @__weft_local_id_0()
  %inside = icmp ult i64 %x, %n
  br i1 %inside, label %work, label %end
work:
  %near = getelementptr i32, ptr addrspace(3) %local, i64 %x
  store i32 1, ptr addrspace(3) %near
  %far = getelementptr i32, ptr addrspace(1) %global, i64 %x
  store i32 2, ptr addrspace(1) %far
  br label %end
end:
  ret void
}

; The inactive lanes of this 8 KiB block could lie beyond the margin of local memory, so it needs a mask.
; WIDEST-LABEL: @block_wider_than_the_margin(
; WIDEST: @llvm.masked.load.v1024i64.p3
define void @block_wider_than_the_margin(ptr addrspace(3) %local, ptr addrspace(1) %out, i64 %n) {
  %x = call i64 @__weft_local_id_0()
  %inside = icmp ult i64 %x, %n
  br i1 %inside, label %work, label %end
work:
  %from = getelementptr <8 x i64>, ptr addrspace(3) %local, i64 %x
  %value = load <8 x i64>, ptr addrspace(3) %from
  %first = extractelement <8 x i64> %value, i64 0
  %to = getelementptr i64, ptr addrspace(1) %out, i64 %x
  store i64 %first, ptr addrspace(1) %to
  br label %end
end:
  ret void
}

; CHECK-LABEL: @elements_one_by_one_have_room(
; CHECK-DAG: alloca <16 x i32>
; CHECK-DAG: alloca <16 x i16>
define void @elements_one_by_one_have_room(ptr addrspace(1) %out, <4 x i16> %value, i64 %count) {
  %x = call i64 @__weft_local_id_0()
  %inside = icmp ult i64 %x, %count
  br i1 %inside, label %body, label %end
body:
  %to = getelementptr <4 x i16>, ptr addrspace(1) %out, i64 %x
  store <4 x i16> %value, ptr addrspace(1) %to
  br label %end
end:
  ret void
}

; ROWS-LABEL: @outer_product(
; ROWS-COUNT-2: load float
; ROWS: load <4 x float>
; ROWS-NOT: load
; ROWS: fmul <8 x float>
; ROWS-COUNT-2: store <4 x float>
define void @outer_product(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %out) {
  %x = call i64 @__weft_local_id_0()
  %y = call i64 @__weft_local_id_1()
  %in.a = getelementptr float, ptr addrspace(1) %a, i64 %y
  %left = load float, ptr addrspace(1) %in.a
  %in.b = getelementptr float, ptr addrspace(1) %b, i64 %x
  %right = load float, ptr addrspace(1) %in.b
  %product = fmul float %left, %right
  %to = getelementptr [64 x float], ptr addrspace(1) %out, i64 %y, i64 %x
  store float %product, ptr addrspace(1) %to
  ret void
}

declare i64 @__weft_local_id_0() memory(none)
declare i64 @__weft_local_id_1() memory(none)
