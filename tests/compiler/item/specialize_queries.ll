; RUN KNOWN with specialize_queries --local 64x1x1 --plain-launch
; RUN ANY with specialize_queries

; KNOWN: [[GROUP:%.*]] = call range(i64 0, 16777216) i64 @__weft_group_id_0()
; KNOWN: [[START:%.*]] = mul nuw nsw i64 [[GROUP]], 64
; KNOWN: [[LOCAL:%.*]] = call range(i64 0, 64) i64 @__weft_local_id_0()
; KNOWN: %global_id = add nuw nsw i64 [[START]], [[LOCAL]]
; KNOWN: call void @_use(i64 %global_id, i64 64, i64 0)

; ANY: [[START:%.*]] = call i64 @__weft_group_start_0()
; ANY: %global_id = add nuw i64 [[START]],
; ANY: [[SIZE:%.*]] = call range(i64 1, 4097) i64 @__weft_local_size_0()
; ANY: [[Y:%.*]] = call range(i64 0, 4096) i64 @__weft_local_id_1()
; ANY: call void @_use(i64 %global_id, i64 [[SIZE]], i64 [[Y]])
define void @item() {
  %id = call i64 @__weft_global_id_0()
  %size = call i64 @__weft_local_size_0()
  %y = call i64 @__weft_local_id_1()
  call void @_use(i64 %id, i64 %size, i64 %y)
  ret void
}

declare void @_use(i64, i64, i64)
declare i64 @__weft_global_id_0()
declare i64 @__weft_local_size_0()
declare i64 @__weft_local_id_1()
