/* Plain C standing in for the instructions of amx_avx512.c. Sanitizers see into it too. */
#ifndef ERGO_TESTS_EMULATED_AMX_H
#define ERGO_TESTS_EMULATED_AMX_H

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static _Thread_local bool amx_configured;
static _Thread_local float amx_registers[8][16][16];

static void amx_load(int t, const float *from)
{
    assert(amx_configured);
    memcpy(amx_registers[t], from, sizeof amx_registers[t]);
}

static void amx_store(int t, float *to)
{
    for (size_t r = 0; r < 16; r++)
        memcpy(to + r * 32, amx_registers[t][r], sizeof amx_registers[t][r]);
}

/* The low or high halves of a register's pairs. */
static void amx_widen(float to[16][16], int t, bool high)
{
    uint32_t bits[256];
    memcpy(bits, amx_registers[t], sizeof bits);
    for (size_t i = 0; i < 256; i++)
        bits[i] = high ? bits[i] & 0xffff0000 : bits[i] << 16;
    memcpy(to, bits, sizeof bits);
}

static void amx_add_product(int sum, int a, int b)
{
    float left[16][16], right[16][16];
    for (int high = 0; high < 2; high++) {
        amx_widen(left, a, high);
        amx_widen(right, b, high);
        for (size_t r = 0; r < 16; r++)
            for (size_t k = 0; k < 16; k++)
                for (size_t c = 0; c < 16; c++)
                    amx_registers[sum][r][c] += left[r][k] * right[k][c];
    }
}

#define AMX_CONFIGURE(shapes) (amx_configured = (shapes).palette == 1)
#define AMX_RELEASE() (amx_configured = false)
#define AMX_ZERO(t) memset(amx_registers[t], 0, sizeof amx_registers[t])
#define AMX_LOAD amx_load
#define AMX_STORE amx_store
#define AMX_ADD_PRODUCT amx_add_product

#endif
