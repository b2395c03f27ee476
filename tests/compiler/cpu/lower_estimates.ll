; RUN CHECK with lower_estimates

; CHECK-LABEL: @two_registers(
; CHECK-COUNT-2: call <8 x float> @llvm.x86.avx.rsqrt.ps.256
; CHECK-NOT: rsqrt_estimate
; CHECK: ret
define <16 x float> @two_registers(<16 x float> %x) {
  %r = call <16 x float> @__weft_rsqrt_estimate_float16(<16 x float> %x)
  ret <16 x float> %r
}

; CHECK-LABEL: @scalar(
; CHECK-NEXT: [[ROOT:%.*]] = call float @llvm.sqrt.f32(float %x)
; CHECK-NEXT: fdiv float 1.000000e+00, [[ROOT]]
define float @scalar(float %x) {
  %r = call float @__weft_rsqrt_estimate_float(float %x)
  ret float %r
}

declare float @__weft_rsqrt_estimate_float(float)
declare <16 x float> @__weft_rsqrt_estimate_float16(<16 x float>)
