// Post-quantum signatures from multi-party computation. None of the schemes is a standard yet, and
// nothing here has been audited. `make header` generates this file.
//
// - A buffer comes with its length or capacity in bytes, and must have that many. It may be null if
//   that number is 0. Any other null pointer is refused. A name ends in a zero byte.
// - Keys and signatures have their specification's encoding, which does not name the scheme. Store
//   the scheme's name with a key.
// - A call that fails writes nothing. No call keeps a pointer, and the library wipes its own copies
//   of secrets. Every function may be called from several threads at once.
// - No Rust panic leaves the library. If memory runs out, the process is aborted.

#ifndef MPCITH_H
#define MPCITH_H

#include <stddef.h>
#include <stdint.h>

// `MPCITH_OK`, or a negative code. A later release may add codes.
typedef int mpcith_status;

// A scheme. Only `mpcith_sig_new` makes one, and a later release may add fields at its end.
typedef struct mpcith_sig {
  // The name, such as "faest-v2-128s".
  const char *method_name;
  // The NIST security category that the designers aim for: 1, 3 or 5.
  uint8_t claimed_nist_level;
  // The length of a public key in bytes.
  size_t length_public_key;
  // The length of a secret key in bytes.
  size_t length_secret_key;
  // The length of the longest signature in bytes.
  size_t length_signature;
  // The place in the list of `mpcith_sig_alg_identifier`, which may differ between releases.
  size_t index;
} mpcith_sig;

// Success. From a verifier, only this means that the signature is valid.
#define MPCITH_OK 0

// The signature does not verify, or has a length that its scheme does not allow.
#define MPCITH_BAD_SIGNATURE -1

// A pointer is null, a length is impossible, a context is over 255 bytes, or a seed is not 32.
#define MPCITH_BAD_ARGUMENT -2

// A key has the wrong length, or is no key of this scheme.
#define MPCITH_BAD_KEY -3

// An output's capacity is less than the scheme's length.
#define MPCITH_SHORT_BUFFER -4

// The operating system gave no random bytes.
#define MPCITH_NO_RANDOMNESS -5

// The library has a bug.
#define MPCITH_INTERNAL_ERROR -6

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Overwrites memory with zeros, in a way that no compiler removes. Use it on a secret key or a seed
// that you are done with.
mpcith_status mpcith_cleanse(void *memory, size_t len);

// Makes a key from the operating system's randomness, and writes `length_public_key` and
// `length_secret_key` bytes.
mpcith_status mpcith_sig_keypair(const struct mpcith_sig *sig,
                                 uint8_t *public_key,
                                 size_t public_key_capacity,
                                 uint8_t *secret_key,
                                 size_t secret_key_capacity);

// The same from a seed of 32 bytes, which is as secret as the key. It gives the same key in every
// release.
mpcith_status mpcith_sig_keypair_from_seed(const struct mpcith_sig *sig,
                                           uint8_t *public_key,
                                           size_t public_key_capacity,
                                           uint8_t *secret_key,
                                           size_t secret_key_capacity,
                                           const uint8_t *seed,
                                           size_t seed_len);

// Signs a message with no context, as the scheme's specification does, and sets `*signature_len`.
// The capacity must be at least `length_signature`. Fresh randomness is mixed with the key and the
// message, so signing stays safe if the generator repeats itself.
mpcith_status mpcith_sig_sign(const struct mpcith_sig *sig,
                              uint8_t *signature,
                              size_t signature_capacity,
                              size_t *signature_len,
                              const uint8_t *message,
                              size_t message_len,
                              const uint8_t *secret_key,
                              size_t secret_key_len);

// Signs under a context of at most 255 bytes. A null context is none at all, which differs from the
// empty one except in a hybrid. Keep each key to one of the two: always a context, or never.
mpcith_status mpcith_sig_sign_with_ctx_str(const struct mpcith_sig *sig,
                                           uint8_t *signature,
                                           size_t signature_capacity,
                                           size_t *signature_len,
                                           const uint8_t *message,
                                           size_t message_len,
                                           const uint8_t *context,
                                           size_t context_len,
                                           const uint8_t *secret_key,
                                           size_t secret_key_len);

// Verifies a signature that has no context.
mpcith_status mpcith_sig_verify(const struct mpcith_sig *sig,
                                const uint8_t *message,
                                size_t message_len,
                                const uint8_t *signature,
                                size_t signature_len,
                                const uint8_t *public_key,
                                size_t public_key_len);

// Verifies a signature under a context, or under none if that is null.
mpcith_status mpcith_sig_verify_with_ctx_str(const struct mpcith_sig *sig,
                                             const uint8_t *message,
                                             size_t message_len,
                                             const uint8_t *signature,
                                             size_t signature_len,
                                             const uint8_t *context,
                                             size_t context_len,
                                             const uint8_t *public_key,
                                             size_t public_key_len);

// The number of schemes.
size_t mpcith_sig_alg_count(void);

// The name of a scheme, or null from `mpcith_sig_alg_count()` on. It is not to be freed.
const char *mpcith_sig_alg_identifier(size_t index);

// The scheme of that name in any letter case, or null if there is none. Free it with
// `mpcith_sig_free`.
const struct mpcith_sig *mpcith_sig_new(const char *method_name);

// Frees what `mpcith_sig_new` gave. Null is allowed.
void mpcith_sig_free(const struct mpcith_sig *sig);

// A description of any status, in English. It is never null, and is not to be freed.
const char *mpcith_status_message(mpcith_status status);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MPCITH_H */
