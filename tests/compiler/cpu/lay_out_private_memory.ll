; RUN LAYOUT with lay_out_private_memory
; RUN WIDE with lay_out_private_memory canonicalize widen tidy

; LAYOUT-LABEL: @indexed(
; LAYOUT: %array = alloca [160 x i8], align 64, !weft.interleaved
; WIDE-LABEL: @indexed(
; WIDE: store <4 x i32>
; WIDE: load <4 x i32>
define void @indexed(i64 %i, i64 %j) {
  %array = alloca [10 x i32], align 4
  %to = getelementptr i32, ptr %array, i64 %i
  store i32 1, ptr %to, align 4
  %from = getelementptr i32, ptr %array, i64 %j
  %value = load i32, ptr %from, align 4
  call void @_use(i32 %value)
  ret void
}

; An access whose alignment is less than its size is split into pieces.
; LAYOUT-LABEL: @punned(
; LAYOUT-COUNT-2: store i32
define void @punned(i64 %i) {
  %array = alloca [10 x i32], align 4
  %to = getelementptr i32, ptr %array, i64 %i
  store i64 1, ptr %to, align 4
  ret void
}

; LAYOUT-LABEL: @escapes(
; LAYOUT: %array = alloca [160 x i8], align 4{{$}}
; LAYOUT: [[OWN:%.*]] = getelementptr [40 x i8], ptr %array, i64
; LAYOUT: store ptr [[OWN]], ptr %out
define void @escapes(ptr %out) {
  %array = alloca [10 x i32], align 4
  store ptr %array, ptr %out
  ret void
}

declare void @_use(i32)
