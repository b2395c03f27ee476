; RUN CHECK with shorten_chains

; CHECK: [[CONSTANT:%.*]] = shufflevector
; CHECK: [[EARLY:%.*]] = add <8 x i32> [[CONSTANT]], %old
; CHECK: [[SUM:%.*]] = add <8 x i32> [[EARLY]], %late
; CHECK: ret <8 x i32> [[SUM]]
define <8 x i32> @step(<8 x i32> %old, <8 x i32> %new) {
  %late = xor <8 x i32> %new, %old
  %part = add nsw <8 x i32> %late, %old
  %sum = add nsw <8 x i32> %part, splat (i32 7)
  ret <8 x i32> %sum
}

; CHECK-LABEL: @round
; CHECK: [[EARLY:%.*]] = xor i32 {{%old, %key|%key, %old}}
; CHECK: [[ALL:%.*]] = xor i32 [[EARLY]], %late
; CHECK: ret i32 [[ALL]]
define i32 @round(i32 %old, i32 %key, ptr %table) {
  %late = load i32, ptr %table
  %part = xor i32 %late, %key
  %all = xor i32 %part, %old
  ret i32 %all
}
