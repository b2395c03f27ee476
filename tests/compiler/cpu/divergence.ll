; RUN CHECK with canonicalize divergence --lanes 8 --rows 2

; CHECK-LABEL: divergence of strides
; CHECK: x: stride 1.
; CHECK: y: stride 0 per row.
; CHECK: narrow: stride 1.
; CHECK: index: stride 3.
; CHECK: signed: stride 3 if all active.
; CHECK: unsigned: stride 3 unless wrapping.
; CHECK: address: stride 12 if all active.
; CHECK: clamped: stride 1 guessed.
; CHECK: quotient: stride 0 guessed.
; CHECK: half: varying.
; CHECK: product: varying.
; CHECK: inside: stride 0 guessed.
; CHECK: common: uniform.
; CHECK: own: varying.
define void @strides(ptr %p, i32 %n) {
  %x = call i64 @__weft_local_id_0()
  %y = call i64 @__weft_local_id_1()
  %narrow = trunc nsw i64 %x to i32
  %index = mul nsw i32 %narrow, 3
  %signed = sext i32 %index to i64
  %unsigned = zext i32 %index to i64
  %address = getelementptr float, ptr %p, i64 %signed
  %clamped = call i32 @llvm.smin.i32(i32 %narrow, i32 %n)
  %quotient = udiv i32 %narrow, %n
  %half = lshr i32 %narrow, 1
  %product = mul i32 %narrow, %n
  %inside = icmp slt i32 %narrow, %n
  %common = load i32, ptr %p
  %own = load i32, ptr %address
  ret void
}

; A uniform branch and its phi stay uniform inside a divergent branch.
; CHECK-LABEL: divergence of nested
; CHECK: block taken guarded, waiting: join.
; CHECK: block inner, waiting: join.
; CHECK: block inner.join, waiting: join.
; CHECK: kept: uniform.
; CHECK: block join, waiting:.
; CHECK: blended: varying.
define void @nested(ptr %p, i1 %flag) {
entry:
  %x = call i64 @__weft_local_id_0()
  %first = icmp eq i64 %x, 0
  br i1 %first, label %taken, label %join
taken:
  br i1 %flag, label %inner, label %inner.join
inner:
  store i32 0, ptr %p
  br label %inner.join
inner.join:
  %kept = phi i32 [ 1, %taken ], [ 2, %inner ]
  br label %join
join:
  %blended = phi i32 [ 0, %entry ], [ %kept, %inner.join ]
  ret void
}

; The counter is uniform inside a divergent loop, but varying after it.
; CHECK-LABEL: divergence of uneven_loop
; CHECK: block loop, waiting: end.
; CHECK: i: uniform.
; CHECK: block latch guarded, waiting: end.
; CHECK: block end, waiting:.
; CHECK: last: varying.
define void @uneven_loop() {
entry:
  %x = call i64 @__weft_local_id_0()
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %x
  br i1 %more, label %loop, label %end
end:
  %last = phi i64 [ %i, %loop ]
  ret void
}

declare i64 @__weft_local_id_0()
declare i64 @__weft_local_id_1()
