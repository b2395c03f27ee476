; RUN CHECK with scalarize

; CHECK-LABEL: @arithmetic_splits_and_memory_stays_whole(
; CHECK: load <2 x float>
; CHECK-COUNT-2: fmul float
; CHECK: store <2 x float>
define void @arithmetic_splits_and_memory_stays_whole(ptr %p) {
  %x = load <2 x float>, ptr %p
  %y = fmul <2 x float> %x, %x
  store <2 x float> %y, ptr %p
  ret void
}

; CHECK-LABEL: @pixel(
; CHECK: load i32
; CHECK: store i32
define void @pixel(ptr %p) {
  %x = load <4 x i8>, ptr %p
  %y = add <4 x i8> %x, %x
  store <4 x i8> %y, ptr %p
  ret void
}

; CHECK-LABEL: @half_a_pixel(
; CHECK: freeze i8 poison
; CHECK: store i16
define void @half_a_pixel(ptr %p, i8 %x) {
  %y = insertelement <2 x i8> poison, i8 %x, i64 0
  store <2 x i8> %y, ptr %p
  ret void
}

; CHECK-LABEL: @copy_and_fill(
; CHECK-NOT: call
; CHECK-COUNT-3: store i16
; CHECK: piece:
; CHECK: store i32 16843009
; CHECK: icmp ult i64 {{.*}}, 100
define void @copy_and_fill(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %to, ptr align 2 %from, i64 6, i1 false)
  call void @llvm.memset.p0.i64(ptr align 16 %from, i8 1, i64 400, i1 false)
  ret void
}

; CHECK-LABEL: @estimate(
; CHECK-COUNT-2: call float @__weft_rsqrt_estimate_float(
define <2 x float> @estimate(<2 x float> %x) {
  %y = call <2 x float> @__weft_rsqrt_estimate_float2(<2 x float> %x)
  ret <2 x float> %y
}

declare <2 x float> @__weft_rsqrt_estimate_float2(<2 x float>)
