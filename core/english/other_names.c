#include "core/english/other_names.h"

#include <string.h>
#include <strings.h>

static const char *const groups[] = {
    "female|females|woman|women|girl|girls|lady|ladies|F",
    "male|males|man|men|boy|boys|M",
    "child|children|kid|kids",
    "Democrat|Democratic|D",
    "Republican|GOP|R",
    "United States|USA|US|America|American|Americans|United States of America",
    "United Kingdom|UK|Britain|British|Great Britain",
    "Netherlands|Dutch|Holland",
    "Czech Republic|Czech|Czechia",
    "South Korea|Korean|Korea",
    "South Africa|South African",
    "Sri Lanka|Sri Lankan",
    "Saudi Arabia|Saudi",
    "North America|North American",
    "South America|South American",
    "Africa|African",
    "Asia|Asian",
    "Europe|European",
    "Afghanistan|Afghan",
    "Algeria|Algerian",
    "Argentina|Argentine|Argentinian",
    "Australia|Australian",
    "Austria|Austrian",
    "Bangladesh|Bangladeshi",
    "Belgium|Belgian",
    "Bolivia|Bolivian",
    "Brazil|Brazilian",
    "Bulgaria|Bulgarian",
    "Canada|Canadian",
    "Chile|Chilean",
    "China|Chinese",
    "Colombia|Colombian",
    "Croatia|Croatian",
    "Cuba|Cuban",
    "Denmark|Danish|Danes",
    "Ecuador|Ecuadorian",
    "Egypt|Egyptian",
    "England|English",
    "Estonia|Estonian",
    "Ethiopia|Ethiopian",
    "Finland|Finnish|Finns",
    "France|French",
    "Germany|German",
    "Ghana|Ghanaian",
    "Greece|Greek",
    "Hungary|Hungarian",
    "Iceland|Icelandic",
    "India|Indian",
    "Indonesia|Indonesian",
    "Iran|Iranian",
    "Iraq|Iraqi",
    "Ireland|Irish",
    "Israel|Israeli",
    "Italy|Italian",
    "Jamaica|Jamaican",
    "Japan|Japanese",
    "Kenya|Kenyan",
    "Latvia|Latvian",
    "Lebanon|Lebanese",
    "Lithuania|Lithuanian",
    "Malaysia|Malaysian",
    "Mexico|Mexican",
    "Morocco|Moroccan",
    "Nepal|Nepalese|Nepali",
    "Nigeria|Nigerian",
    "Norway|Norwegian",
    "Pakistan|Pakistani",
    "Peru|Peruvian",
    "Philippines|Filipino|Philippine",
    "Poland|Polish",
    "Portugal|Portuguese",
    "Romania|Romanian",
    "Russia|Russian",
    "Scotland|Scottish|Scots",
    "Senegal|Senegalese",
    "Serbia|Serbian",
    "Singapore|Singaporean",
    "Slovakia|Slovak",
    "Slovenia|Slovenian",
    "Spain|Spanish|Spaniards",
    "Sweden|Swedish|Swedes",
    "Switzerland|Swiss",
    "Syria|Syrian",
    "Taiwan|Taiwanese",
    "Tanzania|Tanzanian",
    "Thailand|Thai",
    "Tunisia|Tunisian",
    "Turkey|Turkish",
    "Uganda|Ugandan",
    "Ukraine|Ukrainian",
    "Uruguay|Uruguayan",
    "Venezuela|Venezuelan",
    "Vietnam|Vietnamese",
    "Wales|Welsh",
};

/* A name may mean its code, but "in" and "or" are no states. */
static const char *const coded[] = {
    "Alabama|AL",        "Alaska|AK",       "Arizona|AZ",      "Arkansas|AR",
    "California|CA",     "Colorado|CO",     "Connecticut|CT",  "Delaware|DE",
    "Florida|FL",        "Georgia|GA",      "Hawaii|HI",       "Idaho|ID",
    "Illinois|IL",       "Indiana|IN",      "Iowa|IA",         "Kansas|KS",
    "Kentucky|KY",       "Louisiana|LA",    "Maine|ME",        "Maryland|MD",
    "Massachusetts|MA",  "Michigan|MI",     "Minnesota|MN",    "Mississippi|MS",
    "Missouri|MO",       "Montana|MT",      "Nebraska|NE",     "Nevada|NV",
    "New Hampshire|NH",  "New Jersey|NJ",   "New Mexico|NM",   "New York|NY",
    "North Carolina|NC", "North Dakota|ND", "Ohio|OH",         "Oklahoma|OK",
    "Oregon|OR",         "Pennsylvania|PA", "Rhode Island|RI", "South Carolina|SC",
    "South Dakota|SD",   "Tennessee|TN",    "Texas|TX",        "Utah|UT",
    "Vermont|VT",        "Virginia|VA",     "Washington|WA",   "West Virginia|WV",
    "Wisconsin|WI",      "Wyoming|WY",
};

/* Whether the words are the name that ends at the next "|", or its plural. */
static bool spell(const char *name, const ergo_word *words, size_t count)
{
    const size_t size = strcspn(name, " |");
    if (size < 2 || strncasecmp(name, words->folded, size) != 0)
        return false;
    if (name[size] == ' ')
        return count > 1 && !words->folded[size] && spell(name + size + 1, words + 1, count - 1);
    return count == 1 &&
           (!words->folded[size] || ergo_word_is(words->folded + size, ERGO_WORD_S_ENDING));
}

const char *ergo_other_names(const ergo_word *words, size_t count)
{
    for (size_t g = 0; g < ERGO_COUNT(groups); g++)
        for (const char *name = groups[g]; name; name = strchr(name, '|')) {
            name += *name == '|';
            if (spell(name, words, count))
                return groups[g];
        }
    for (size_t g = 0; g < ERGO_COUNT(coded); g++)
        if (spell(coded[g], words, count))
            return coded[g];
    return NULL;
}
