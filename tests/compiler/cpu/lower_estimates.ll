; RUN CHECK with lower_estimates

; CHECK-LABEL: @two_registers(
; CHECK-COUNT-2: call <8 x float> @llvm.x86.avx.rsqrt.ps.256
; CHECK-NOT: llvm.pow
; CHECK: ret
define <16 x float> @two_registers(<16 x float> %x) {
  %r = call <16 x float> @llvm.pow.v16f32(<16 x float> %x, <16 x float> splat (float -0.5))
  ret <16 x float> %r
}

; CHECK-LABEL: @scalar(
; CHECK-NEXT: [[ROOT:%.*]] = call float @llvm.sqrt.f32(float %x)
; CHECK-NEXT: fdiv float 1.000000e+00, [[ROOT]]
define float @scalar(float %x) {
  %r = call float @llvm.pow.f32(float %x, float -0.5)
  ret float %r
}

; CHECK-LABEL: @other_power(
; CHECK-NEXT: call float @llvm.pow.f32
define float @other_power(float %x) {
  %r = call float @llvm.pow.f32(float %x, float 1.5)
  ret float %r
}
