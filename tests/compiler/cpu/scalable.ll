; RUN SPLIT with split_masked_accesses
; RUN LENGTHEN with lengthen_shuffles
; RUN TIMER with read_timer_for_cycles

; SPLIT-LABEL: @item(
; SPLIT: [[LOW:%.*]] = call <4 x float> @llvm.masked.load.v4f32
; SPLIT: [[SECOND:%.*]] = getelementptr float, ptr %from, i32 4
; SPLIT: [[MASK:%.*]] = shufflevector <8 x i1> %mask, {{.*}} <i32 4, i32 5, i32 6, i32 7>
; SPLIT: [[HIGH:%.*]] = call <4 x float> @llvm.masked.load.v4f32.p0({{.*}}[[SECOND]], {{.*}}[[MASK]]
; SPLIT: shufflevector <4 x float> [[LOW]], <4 x float> [[HIGH]]
; SPLIT-COUNT-2: call void @llvm.masked.store.v4f32
; SPLIT: call void @llvm.masked.store.v8i16
; SPLIT-NEXT: readcyclecounter

; TIMER-NOT: call i64 @llvm.readcyclecounter
; TIMER: call i64 @llvm.readsteadycounter
define i64 @item(ptr %from, ptr %to, <8 x i1> %mask, <8 x i16> %shorts) {
  %x = call <8 x float> @llvm.masked.load.v8f32.p0(ptr %from, i32 4, <8 x i1> %mask, <8 x float> zeroinitializer)
  call void @llvm.masked.store.v8f32.p0(<8 x float> %x, ptr %to, i32 4, <8 x i1> %mask)
  call void @llvm.masked.store.v8i16.p0(<8 x i16> %shorts, ptr %to, i32 2, <8 x i1> %mask)
  %now = call i64 @llvm.readcyclecounter()
  ret i64 %now
}

; LENGTHEN-LABEL: @shuffles(
; LENGTHEN-NEXT: [[WHOLE:%.*]] = shufflevector <4 x i32> %x, <4 x i32> %y, <4 x i32> <i32 7, i32 0, i32 poison, i32 poison>
; LENGTHEN-NEXT: shufflevector <4 x i32> [[WHOLE]], <4 x i32> poison, <2 x i32> <i32 0, i32 1>
; LENGTHEN-NEXT: %half = shufflevector
define <2 x i32> @shuffles(<4 x i32> %x, <4 x i32> %y) {
  %scattered = shufflevector <4 x i32> %x, <4 x i32> %y, <2 x i32> <i32 7, i32 0>
  %half = shufflevector <4 x i32> %x, <4 x i32> poison, <2 x i32> <i32 2, i32 3>
  %sum = add <2 x i32> %scattered, %half
  ret <2 x i32> %sum
}
