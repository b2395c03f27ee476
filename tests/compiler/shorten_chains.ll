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
