; RUN CHECK with split_values

; CHECK-LABEL: @wide_vector(
; CHECK-COUNT-2: load <4 x i32>
; CHECK-COUNT-8: fadd float
; CHECK-COUNT-2: store <4 x i32>
define void @wide_vector(ptr addrspace(1) %data) {
  %x = load <8 x float>, ptr addrspace(1) %data, align 32
  %y = fadd <8 x float> %x, %x
  store <8 x float> %y, ptr addrspace(1) %data, align 32
  ret void
}

; CHECK-LABEL: @long_long(
; CHECK-NOT: i128
; CHECK: ret void
define void @long_long(ptr addrspace(1) %data) {
  %x = load i128, ptr addrspace(1) %data, align 16
  %y = add i128 %x, 1
  store i128 %y, ptr addrspace(1) %data, align 16
  ret void
}
