/* "May be returned within 30 days" is about how long ago the thing was bought. */
#ifndef ERGO_LOGIC_TIME_LIMITS_H
#define ERGO_LOGIC_TIME_LIMITS_H

#include "core/logic/reader.h"

/* `measured` is what was read of `deed` with its amount. Returns that, with anything that it says
 * of the time since a purchase or a delivery. */
const ergo_formula *ergo_with_time_limit(ergo_reader *reader, const ergo_formula *measured,
                                         const ergo_logic_frame *deed,
                                         const ergo_chart_phrase *amount, ergo_setting setting);

#endif
