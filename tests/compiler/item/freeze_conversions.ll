; RUN CHECK with freeze_conversions

; CHECK: [[FROZEN:%.*]] = freeze i8 %byte
; CHECK-NEXT: zext i8 [[FROZEN]] to i64
define i64 @index(float %x) {
  %byte = fptoui float %x to i8
  %index = zext i8 %byte to i64
  ret i64 %index
}
