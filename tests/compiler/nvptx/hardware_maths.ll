; RUN CHECK with use_hardware_maths lower_nvptx_division

; Without the module flags from build options, sqrt and sin remain calls to the built-in library.
; CHECK-LABEL: @builtins(
; CHECK-COUNT-2: "rsqrt.approx.f32 $0, $1;"
; CHECK: call float @_Z4sqrtf
; CHECK: call float @_Z3sinf
define void @builtins(<2 x float> %pair, float %x) {
  %a = call <2 x float> @_Z5rsqrtDv2_f(<2 x float> %pair)
  %b = call float @_Z4sqrtf(float %x)
  %c = call float @_Z3sinf(float %x)
  ret void
}

; CHECK-LABEL: @divisions(
; CHECK-NEXT: "div.full.f32 $0, $1, $2;"
; CHECK-NEXT: "rcp.approx.f32 $0, $1;"
; CHECK-NEXT: fmul float %x, 0x3FD5555560000000
; CHECK-NEXT: "div.full.f32 $0, $1, $2;"
; CHECK-NEXT: %exact = fdiv float %x, %y
define void @divisions(float %x, float %y) {
  %any = fdiv float %x, %y, !fpmath !0
  %inverse = fdiv float 1.0, %y, !fpmath !0
  %third = fdiv float %x, 3.0, !fpmath !0
  %inverse_is_denormal = fdiv float %x, 0x47E8000000000000, !fpmath !0
  %exact = fdiv float %x, %y
  ret void
}

declare <2 x float> @_Z5rsqrtDv2_f(<2 x float>)
declare float @_Z4sqrtf(float)
declare float @_Z3sinf(float)

!0 = !{float 2.5}
