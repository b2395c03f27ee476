; RUN CHECK with lower_estimates

; CHECK-LABEL: @two_registers(
; CHECK-COUNT-2: call <8 x float> @llvm.x86.avx.rsqrt.ps.256
; CHECK-NOT: rsqrt_estimate
; CHECK: ret
define <16 x float> @two_registers(<16 x float> %x) {
  %r = call <16 x float> @__weft_rsqrt_estimate_float16(<16 x float> %x)
  ret <16 x float> %r
}

; A scalar gets the same estimate as a lane of a vector.
; CHECK-LABEL: @scalar(
; CHECK: call <4 x float> @llvm.x86.sse.rsqrt.ps
define float @scalar(float %x) {
  %r = call float @__weft_rsqrt_estimate_float(float %x)
  ret float %r
}

; CHECK-LABEL: @without_instruction(
; CHECK-NEXT: [[ROOT:%.*]] = call double @llvm.sqrt.f64(double %x)
; CHECK-NEXT: fdiv double 1.000000e+00, [[ROOT]]
define double @without_instruction(double %x) {
  %r = call double @__weft_rsqrt_estimate_double(double %x)
  ret double %r
}

declare double @__weft_rsqrt_estimate_double(double)
declare float @__weft_rsqrt_estimate_float(float)
declare <16 x float> @__weft_rsqrt_estimate_float16(<16 x float>)
