; RUN CHECK with guard_divisions

; CHECK-LABEL: @unsigned(
; CHECK: [[Y:%.*]] = freeze i32 %y
; CHECK: [[ZERO:%.*]] = icmp eq i32 [[Y]], 0
; CHECK: [[SAFE:%.*]] = select i1 [[ZERO]], i32 1, i32 [[Y]]
; CHECK: urem i32 %x, [[SAFE]]
define i32 @unsigned(i32 %x, i32 %y) {
  %r = urem i32 %x, %y
  ret i32 %r
}

; CHECK-LABEL: @signed(
; CHECK: [[MINUS:%.*]] = icmp eq <2 x i8> {{.*}}, splat (i8 -1)
; CHECK: [[NEGATED:%.*]] = sub <2 x i8> zeroinitializer, %x
; CHECK: [[X:%.*]] = select <2 x i1> [[MINUS]], <2 x i8> [[NEGATED]], <2 x i8> %x
; CHECK: [[Y:%.*]] = select {{.*}} splat (i8 1)
; CHECK: sdiv <2 x i8> [[X]], [[Y]]
define <2 x i8> @signed(<2 x i8> %x, <2 x i8> %y) {
  %r = sdiv <2 x i8> %x, %y
  ret <2 x i8> %r
}

; CHECK-LABEL: @harmless_constant(
; CHECK-NEXT: sdiv i32 %x, 7
define i32 @harmless_constant(i32 %x) {
  %r = sdiv i32 %x, 7
  ret i32 %r
}
