/* A service's devices, and each model's runners on them. Private to server/service.
 *
 * The CPU has one worker. A GPU has two, each with a stream and a workspace of its own and sharing
 * the weights, so that one prepares its batch or reads its results while the other's runs. */
#ifndef ERGO_SERVER_SERVICE_WORKERS_H
#define ERGO_SERVER_SERVICE_WORKERS_H

#include "server/service/service.h"

/* Open the devices that the configuration names, and set the limits that depend on them. */
ergo_status ergo_workers_open(ergo_service *service, ergo_error *err);

/* Give each queue its runners and probes, and check them if they are on a GPU. If that fails and
 * the GPU was not asked for by name, the CPU takes its place. */
ergo_status ergo_workers_load(ergo_service *service, ergo_error *err);

void ergo_workers_close(ergo_service *service);

#endif
