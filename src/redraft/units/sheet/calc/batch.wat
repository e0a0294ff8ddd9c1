;; Runs many engine calls in one go. A call from Python costs 15 microseconds and as much again for each argument, and
;; one from here next to nothing. So arguments and results travel through memory.
;;
;; A value is 16 bytes, as in the engine: its kind, 4 spare bytes, then a number, a flag, an error or a text's address.
;; Texts lie end to end, each closed by a zero byte.
(module
  (import "engine" "memory" (memory 0))
  (import "engine" "fm_workbook_set_blank" (func $blank (param i32 i32 i32 i32) (result i32)))
  (import "engine" "fm_workbook_set_number" (func $number (param i32 i32 i32 i32 f64) (result i32)))
  (import "engine" "fm_workbook_set_bool" (func $flag (param i32 i32 i32 i32 i32) (result i32)))
  (import "engine" "fm_workbook_set_text" (func $text (param i32 i32 i32 i32 i32) (result i32)))
  (import "engine" "fm_workbook_set_error" (func $error (param i32 i32 i32 i32 i32) (result i32)))
  (import "engine" "fm_workbook_get_value" (func $get (param i32 i32 i32 i32 i32) (result i32)))
  (import "engine" "fm_sheet_set_row_hidden" (func $hidden (param i32 i32 i32 i32) (result i32)))
  (import "engine" "fm_workbook_evaluate_formula_array"
    (func $evaluate (param i32 i32 i32 i32 i32 i32 i32) (result i32)))
  (import "engine" "fm_workbook_evaluate_formula_array_cell" (func $result (param i32 i32 i32) (result i32)))

  (global $arguments (mut i32) (i32.const 0))
  (func (export "place_arguments") (param $at i32) (global.set $arguments (local.get $at)))
  (func $argument (param $index i32) (result i32)
    (i32.load (i32.add (global.get $arguments) (i32.shl (local.get $index) (i32.const 2)))))
  ;; Results take the place of the first arguments.
  (func $give (param $first i32) (param $second i32)
    (i32.store (global.get $arguments) (local.get $first))
    (i32.store offset=4 (global.get $arguments) (local.get $second)))

  ;; The address after a text's zero byte.
  (func $after (param $at i32) (result i32)
    (loop $scan
      (local.set $at (i32.add (local.get $at) (i32.const 1)))
      (br_if $scan (i32.load8_u (i32.sub (local.get $at) (i32.const 1)))))
    (local.get $at))

  ;; Stores the value at $value in the cell at $cell, which is a sheet, a row and a column. Gives the engine's status.
  (func $store (param $book i32) (param $cell i32) (param $value i32) (result i32)
    (local $sheet i32) (local $row i32) (local $column i32) (local $word i32)
    (local.set $sheet (i32.load (local.get $cell)))
    (local.set $row (i32.sub (i32.load offset=4 (local.get $cell)) (i32.const 1)))
    (local.set $column (i32.sub (i32.load offset=8 (local.get $cell)) (i32.const 1)))
    (local.set $word (i32.load offset=8 (local.get $value)))
    (block $is_blank (block $is_error (block $is_text (block $is_flag (block $is_number
      (br_table $is_blank $is_number $is_flag $is_text $is_error $is_blank (i32.load (local.get $value))))
      (return (call $number (local.get $book) (local.get $sheet) (local.get $row) (local.get $column)
        (f64.load offset=8 (local.get $value)))))
      (return (call $flag (local.get $book) (local.get $sheet) (local.get $row) (local.get $column) (local.get $word))))
      (return (call $text (local.get $book) (local.get $sheet) (local.get $row) (local.get $column) (local.get $word))))
      (return (call $error (local.get $book) (local.get $sheet) (local.get $row) (local.get $column) (local.get $word))))
    (call $blank (local.get $book) (local.get $sheet) (local.get $row) (local.get $column)))

  ;; Fills cells of the column at $cell from three lists: rows, kinds, and numbers (which serve flags and errors too).
  (func $put
    (param $book i32) (param $count i32) (param $cell i32) (param $rows i32) (param $kinds i32) (param $numbers i32)
    (param $texts i32) (result i32)
    (local $value i32) (local $kind i32) (local $status i32)
    (local.set $value (i32.add (local.get $cell) (i32.const 16)))
    (loop $each
      (i32.store offset=4 (local.get $cell) (i32.load (local.get $rows)))
      (i32.store (local.get $value) (local.tee $kind (i32.load8_u (local.get $kinds))))
      (f64.store offset=8 (local.get $value) (f64.load (local.get $numbers)))
      (if (i32.ne (local.get $kind) (i32.const 1))
        (then (i32.store offset=8 (local.get $value) (i32.trunc_f64_s (f64.load (local.get $numbers))))))
      (if (i32.eq (local.get $kind) (i32.const 3))
        (then
          (i32.store offset=8 (local.get $value) (local.get $texts))
          (local.set $texts (call $after (local.get $texts)))))
      (if (local.tee $status (call $store (local.get $book) (local.get $cell) (local.get $value)))
        (then (return (local.get $status))))
      (local.set $rows (i32.add (local.get $rows) (i32.const 4)))
      (local.set $kinds (i32.add (local.get $kinds) (i32.const 1)))
      (local.set $numbers (i32.add (local.get $numbers) (i32.const 8)))
      (br_if $each (local.tee $count (i32.sub (local.get $count) (i32.const 1)))))
    (i32.const 0))

  (func $hide
    (param $book i32) (param $count i32) (param $sheet i32) (param $rows i32) (param $hide i32) (result i32)
    (local $status i32)
    (loop $each
      (if (local.tee $status (call $hidden (local.get $book) (local.get $sheet)
            (i32.sub (i32.load (local.get $rows)) (i32.const 1)) (local.get $hide)))
        (then (return (local.get $status))))
      (local.set $rows (i32.add (local.get $rows) (i32.const 4)))
      (br_if $each (local.tee $count (i32.sub (local.get $count) (i32.const 1)))))
    (i32.const 0))

  ;; Copies the text of a value, if it has one, to $out. Gives the address after that text.
  (func $keep_text (param $value i32) (param $out i32) (result i32)
    (local $text i32) (local $size i32)
    (if (i32.eq (i32.load (local.get $value)) (i32.const 3))
      (then
        (local.set $text (i32.load offset=8 (local.get $value)))
        (local.set $size (i32.sub (call $after (local.get $text)) (local.get $text)))
        (memory.copy (local.get $out) (local.get $text) (local.get $size))
        (i32.store offset=8 (local.get $value) (local.get $out))))
    (i32.add (local.get $out) (local.get $size)))

  ;; Reads a column, or with sheet -1 the last result, from $index until $count or until texts pass $limit.
  ;; Gives where it stopped.
  (func $read
    (param $book i32) (param $sheet i32) (param $column i32) (param $index i32) (param $count i32) (param $values i32)
    (param $out i32) (param $limit i32) (result i32 i32)
    (loop $each
      (drop (if (result i32) (i32.lt_s (local.get $sheet) (i32.const 0))
        (then (call $result (local.get $book) (local.get $index) (local.get $values)))
        (else
          (call $get (local.get $book) (local.get $sheet) (local.get $index) (local.get $column) (local.get $values)))))
      (local.set $out (call $keep_text (local.get $values) (local.get $out)))
      (local.set $values (i32.add (local.get $values) (i32.const 16)))
      (local.set $index (i32.add (local.get $index) (i32.const 1)))
      (br_if $each
        (i32.and (i32.lt_u (local.get $index) (local.get $count)) (i32.lt_u (local.get $out) (local.get $limit)))))
    (local.get $index) (local.get $out))

  ;; Evaluates formulas in order, each at its cell, and with $keep stores each result there for those that follow.
  ;; It stops after #SPILL!, after several cells (whose size is then at $size), or once texts pass $limit.
  ;; A formula that the engine refuses gets the kind 255. Gives how many are left, and the end of the texts.
  (func $run
    (param $book i32) (param $count i32) (param $keep i32) (param $cell i32) (param $formula i32) (param $size i32)
    (param $value i32) (param $out i32) (param $limit i32) (result i32 i32)
    (loop $each
      (local.set $count (i32.sub (local.get $count) (i32.const 1)))
      (if (call $evaluate (local.get $book) (i32.load (local.get $cell))
            (i32.sub (i32.load offset=4 (local.get $cell)) (i32.const 1))
            (i32.sub (i32.load offset=8 (local.get $cell)) (i32.const 1))
            (local.get $formula) (local.get $size) (i32.add (local.get $size) (i32.const 4)))
        (then
          (i32.store (local.get $value) (i32.const 255))
          (i64.store (local.get $size) (i64.const 0x100000001))
          (return (local.get $count) (local.get $out))))
      (drop (call $result (local.get $book) (i32.const 0) (local.get $value)))
      (local.set $out (call $keep_text (local.get $value) (local.get $out)))
      (if (i32.or
            (i64.ne (i64.load (local.get $size)) (i64.const 0x100000001))
            (i32.and
              (i32.eq (i32.load (local.get $value)) (i32.const 4))
              (i32.eq (i32.load offset=8 (local.get $value)) (i32.const 8))))
        (then (return (local.get $count) (local.get $out))))
      (if (local.get $keep)
        (then
          ;; A formula that gives a blank shows 0.
          (if (i32.eqz (i32.load (local.get $value)))
            (then
              (i32.store (local.get $value) (i32.const 1))
              (f64.store offset=8 (local.get $value) (f64.const 0))))
          (drop (call $store (local.get $book) (local.get $cell) (local.get $value)))))
      (local.set $formula (call $after (local.get $formula)))
      (local.set $cell (i32.add (local.get $cell) (i32.const 12)))
      (local.set $value (i32.add (local.get $value) (i32.const 16)))
      (br_if $each (i32.and (i32.ne (local.get $count) (i32.const 0)) (i32.lt_u (local.get $out) (local.get $limit)))))
    (local.get $count) (local.get $out))

  (func (export "put")
    (call $give (call $put
      (call $argument (i32.const 0)) (call $argument (i32.const 1)) (call $argument (i32.const 2))
      (call $argument (i32.const 3)) (call $argument (i32.const 4)) (call $argument (i32.const 5))
      (call $argument (i32.const 6))) (i32.const 0)))
  (func (export "hide")
    (call $give (call $hide
      (call $argument (i32.const 0)) (call $argument (i32.const 1)) (call $argument (i32.const 2))
      (call $argument (i32.const 3)) (call $argument (i32.const 4))) (i32.const 0)))
  (func (export "read")
    (call $give (call $read
      (call $argument (i32.const 0)) (call $argument (i32.const 1)) (call $argument (i32.const 2))
      (call $argument (i32.const 3)) (call $argument (i32.const 4)) (call $argument (i32.const 5))
      (call $argument (i32.const 6)) (call $argument (i32.const 7)))))
  (func (export "run")
    (call $give (call $run
      (call $argument (i32.const 0)) (call $argument (i32.const 1)) (call $argument (i32.const 2))
      (call $argument (i32.const 3)) (call $argument (i32.const 4)) (call $argument (i32.const 5))
      (call $argument (i32.const 6)) (call $argument (i32.const 7)) (call $argument (i32.const 8))))))
