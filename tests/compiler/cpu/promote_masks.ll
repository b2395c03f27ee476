; RUN CHECK with promote_masks
; RUN MASKS with promote_masks --mask-registers

; CHECK: [[LIVE:%.*]] = phi <16 x i32> [ splat (i32 -1), %entry ], [ [[STAY:%.*]], %loop ]
; CHECK: [[MORE:%.*]] = sext <16 x i1> %more to <16 x i32>
; CHECK: [[FROZEN:%.*]] = freeze <16 x i32> [[MORE]]
; CHECK: [[STAY]] = and <16 x i32> [[LIVE]], [[FROZEN]]
; CHECK: or <8 x i32>
; CHECK: bitcast <8 x i1> {{.*}} to i8
; CHECK-NOT: to i16
; MASKS: phi <16 x i1>
define void @gang(ptr %p) {
entry:
  br label %loop
loop:
  %live = phi <16 x i1> [ splat (i1 true), %entry ], [ %stay, %loop ]
  %value = load volatile <16 x float>, ptr %p
  %more = fcmp olt <16 x float> %value, zeroinitializer
  %stay = select <16 x i1> %live, <16 x i1> %more, <16 x i1> zeroinitializer
  %bits = bitcast <16 x i1> %stay to i16
  %none = icmp eq i16 %bits, 0
  br i1 %none, label %end, label %loop
end:
  ret void
}
