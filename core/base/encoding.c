#include "core/base/encoding.h"

#include <string.h>
#include <unicode/ucsdet.h>

#include "core/base/utf8.h"

/* ICU's confidences run to 100. It gives 10 to whatever is merely possible, and 25 to UTF-8 that
 * has a few broken bytes. */
enum { SAMPLE_BYTES = 8192, POSSIBLE = 10, DAMAGED_UTF8 = 25, SURE = 30, MARGIN = 10 };

static const char western[] = "Windows-1252";

/* The cells that hold more than ASCII, since ids and English headers would outvote them. A text
 * with NULs in it has wide characters, and goes as it is. */
static size_t take_sample(const char *bytes, size_t size, char sample[SAMPLE_BYTES])
{
    if (memchr(bytes, '\0', ERGO_MIN(size, SAMPLE_BYTES))) {
        size = ERGO_MIN(size, SAMPLE_BYTES);
        memcpy(sample, bytes, size);
        return size;
    }
    enum { CONTEXT_BYTES = 64 };
    size_t kept = 0;
    for (size_t at = 0, start = 0, last = 0; at <= size && kept + 1 < SAMPLE_BYTES; at++) {
        if (at < size && !strchr(",;\t\r\n\"", bytes[at])) {
            if ((unsigned char)bytes[at] >= 0x80) {
                start = last > start || at - start < CONTEXT_BYTES ? start : at - CONTEXT_BYTES;
                last = at + 1;
            }
            continue;
        }
        const size_t count = last > start ? ERGO_MIN(at - start, SAMPLE_BYTES - kept - 1) : 0;
        memcpy(sample + kept, bytes + start, count);
        kept += count;
        if (count && start + count == at && at < size)
            sample[kept++] = ' ';
        start = at + 1;
    }
    return kept;
}

/* Browsers read ISO-8859-1 as Windows-1252 and Shift_JIS as Microsoft's, and so do we. */
static const char *usual_name(const char *name)
{
    static const char *const names[][2] = {
        {"ISO-8859-1", western}, {"windows-1252", western},      {"Shift_JIS", "CP932"},
        {"EUC-KR", "CP949"},     {"ISO-8859-8-I", "ISO-8859-8"}, {"ISO-8859-9", "windows-1254"}};
    for (size_t i = 0; i < ERGO_COUNT(names); i++)
        if (strcmp(name, names[i][0]) == 0)
            return names[i][1];
    return name;
}

static bool is_latin(const char *name)
{
    return name == western || strstr("ISO-8859-2 windows-1250 windows-1254", name);
}

/* Other scripts have whole words outside ASCII. ICU would take a lone "é" for a Russian word. */
static bool has_runs(const char *sample, size_t size)
{
    size_t outside = 0, pairs = 0;
    for (size_t at = 0; at < size; at++) {
        outside += (unsigned char)sample[at] >= 0x80;
        pairs += at && (sample[at] & sample[at - 1] & 0x80) && sample[at] != sample[at - 1];
    }
    return 4 * pairs >= outside;
}

/* Western text that holds UTF-8's accented letters or punctuation is damaged UTF-8. */
static bool holds_utf8(const char *sample, size_t size)
{
    for (size_t at = 0; at < size; at++)
        if (sample[at] && strchr("\xC2\xC3\xC4\xC5\xE2", sample[at]) &&
            ergo_utf8_valid_prefix(sample + at, ERGO_MIN(size - at, 3)) > 1)
            return true;
    return false;
}

ergo_status ergo_detect_encoding(const char *bytes, size_t size, const char **name, ergo_error *err)
{
    char sample[SAMPLE_BYTES];
    size = take_sample(bytes, size, sample);
    UErrorCode code = U_ZERO_ERROR;
    UCharsetDetector *detector = ucsdet_open(&code);
    ucsdet_setText(detector, sample, (int32_t)size, &code);
    if (U_FAILURE(code)) {
        ucsdet_close(detector);
        return ergo_fail_memory(err);
    }
    int32_t count = 0, best = 0, as_western = 0, as_utf8 = 0;
    const UCharsetMatch **matches = ucsdet_detectAll(detector, &count, &code);
    const bool in_runs = has_runs(sample, size);
    *name = western;
    for (int32_t i = 0; U_SUCCESS(code) && i < count; i++) {
        const char *found = usual_name(ucsdet_getName(matches[i], &code)); /* A static string. */
        const int32_t confidence = ucsdet_getConfidence(matches[i], &code);
        as_western = found == western ? confidence : as_western;
        as_utf8 = strcmp(found, "UTF-8") == 0 ? confidence : as_utf8;
        const bool fits = in_runs || is_latin(found) || strncmp(found, "UTF-", 4) == 0;
        if (confidence > best && fits && strncmp(found, "IBM", 3) != 0) {
            best = confidence;
            *name = found;
        }
    }
    ucsdet_close(detector);
    const bool is_wide = strncmp(*name, "UTF-", 4) == 0 && best > POSSIBLE;
    const bool is_sure = best >= ERGO_MAX(SURE + MARGIN * is_latin(*name), as_western + MARGIN);
    if (as_utf8 >= DAMAGED_UTF8 && !(is_wide && memchr(sample, '\0', size)))
        *name = "UTF-8";
    else if (!is_wide && !is_sure && (is_latin(*name) || as_western > POSSIBLE || best <= POSSIBLE))
        *name = western;
    else if (!is_wide && !is_sure)
        return ergo_fail(err, ERGO_INVALID,
                         "the text is not UTF-8, and there is too little of it to be sure that it "
                         "is %s; save the file as UTF-8, or set \"encoding\" in a manifest",
                         *name);
    if (*name == western && holds_utf8(sample, size))
        *name = "UTF-8";
    return ERGO_OK;
}
