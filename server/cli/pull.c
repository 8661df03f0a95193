/* ergo pull */
#include <stdio.h>

#include "server/cli/commands.h"
#include "server/service/catalog.h"

static ergo_status pull_encoders(const ergo_entries *entries, const char *kind, bool offline,
                                 ergo_error *err)
{
    const ergo_hub_options hub = {.offline = offline, .progress = true, .recheck = true};
    for (size_t i = 0; i < entries->count; i++) {
        ergo_model *model;
        ERGO_TRY(ergo_model_open(entries->items[i].path, kind, &hub, &model, err));
        printf("%s is ready, for %s\n", ergo_model_describe(model)->encoder,
               entries->items[i].path);
        ergo_model_close(model);
    }
    return ERGO_OK;
}

ergo_status ergo_command_pull(const ergo_config *config, ergo_error *err)
{
    ergo_catalog catalog = {0};
    ergo_status status =
        ergo_catalog_plan(config, ERGO_NEEDS_CHOICE | ERGO_NEEDS_POLICY, &catalog, err);
    if (status == ERGO_OK)
        status = pull_encoders(&catalog.models, "choice", config->offline, err);
    if (status == ERGO_OK)
        status = pull_encoders(&catalog.policies, "policy", config->offline, err);
    ergo_catalog_free(&catalog);
    return status;
}
