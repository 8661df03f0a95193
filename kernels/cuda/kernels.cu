/* Every kernel, in each type that it serves. The host's C launches them through this table. */
#include "kernels/cuda/attention.cuh"
#include "kernels/cuda/flash.cuh"
#include "kernels/cuda/pack.cuh"
#include "kernels/cuda/rows.cuh"

using kernel = void (*)(ergo_cuda_args);

template <typename T> static kernel narrow_kernel(ergo_cuda_kernel_id id)
{
    if constexpr (sizeof(T) == 2) {
        if (id == ERGO_CUDA_FLASH_32)
            return flash<T, 32>;
        if (id == ERGO_CUDA_FLASH_64)
            return flash<T, 64>;
    }
    return id == ERGO_CUDA_PACK ? pack : id == ERGO_CUDA_UNPACK ? unpack : nullptr;
}

template <typename T, int V> static kernel typed_kernel(ergo_cuda_kernel_id id)
{
    switch (id) {
    case ERGO_CUDA_IMPORT:
        return transfer<T, true>;
    case ERGO_CUDA_EXPORT:
        return transfer<T, false>;
    case ERGO_CUDA_EMBED:
        return embed<T, V>;
    case ERGO_CUDA_PRODUCT:
        return product<T>;
    case ERGO_CUDA_BIAS:
        return bias<T, V, false>;
    case ERGO_CUDA_BIAS_GELU:
        return bias<T, V, true>;
    case ERGO_CUDA_NORM:
        return normalise<T, V>;
    case ERGO_CUDA_COPY:
        return copy<T, V>;
    case ERGO_CUDA_POOL:
        return pool<T, V>;
    case ERGO_CUDA_ADD:
        return add<T, V>;
    case ERGO_CUDA_BLEND:
        return blend<T, V>;
    case ERGO_CUDA_ATTEND:
        return attend<T, V>;
    default:
        return narrow_kernel<T>(id);
    }
}

template <typename T> static kernel typed_kernel(ergo_cuda_kernel_id id, bool vectors)
{
    return vectors ? typed_kernel<T, ERGO_CUDA_VECTOR>(id) : typed_kernel<T, 1>(id);
}

const void *ergo_cuda_kernel(ergo_cuda_kernel_id id, ergo_dtype type, bool vectors)
{
    const kernel found = type == ERGO_F16    ? typed_kernel<__half>(id, vectors)
                         : type == ERGO_BF16 ? typed_kernel<__nv_bfloat16>(id, vectors)
                                             : typed_kernel<float>(id, vectors);
    return reinterpret_cast<const void *>(found);
}
