/* Amounts and thresholds: "over 50 euros", "for at least two years", "before 5 pm". */
#ifndef ERGO_LOGIC_AMOUNTS_H
#define ERGO_LOGIC_AMOUNTS_H

#include "core/logic/reader.h"

/* The frame that names a frame's amount. "is 20", "costs 20" and "weighs 20" all measure the thing
 * itself. "Ann's score is 20" and "Ann has a score of 20" are "Ann scores 20". */
ergo_logic_frame ergo_frame_measured(ergo_arena *arena, ergo_logic_frame frame,
                                     const ergo_chart_phrase *amount);

/* How the amount that `frame` names compares with the phrase, an amount or a bare quantity. */
const ergo_formula *ergo_read_threshold(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                        ergo_logic_frame frame, ergo_setting setting);

/* Whoever made two claims made a claim. Truth, unless the amount counts what a rule speaks of. */
const ergo_formula *ergo_read_things_counted(ergo_reader *reader, const ergo_chart_phrase *amount,
                                             ergo_logic_frame frame, ergo_setting setting);

/* Whether the frame's amount is a time of day, a date or a year. */
bool ergo_is_point_in_time(const ergo_logic_frame *frame);

#endif
