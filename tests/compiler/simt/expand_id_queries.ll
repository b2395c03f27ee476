; RUN SMALL with expand_id_queries --plain-launch --sub-group-size 64
; RUN ANY with expand_id_queries --sub-group-size 16

; SMALL: mul nuw nsw i32
; SMALL: %global_id = zext i32
; SMALL: [[SUB_GROUP:%.*]] = udiv i32 {{.*}}, 64
; SMALL: call void @_use(i64 %global_id, i32 [[SUB_GROUP]])
; ANY: mul nuw i64
; ANY: udiv i32 {{.*}}, 16
define void @item() {
  %id = call i64 @__weft_global_id_0()
  %sub_group = call i32 @__weft_sub_group_id()
  call void @_use(i64 %id, i32 %sub_group)
  ret void
}

declare void @_use(i64, i32)
declare i64 @__weft_global_id_0()
declare i32 @__weft_sub_group_id()
