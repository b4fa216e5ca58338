// Tests the installed library under AddressSanitizer. Each buffer is a heap block of exactly its
// stated length, so that a copy past its end is caught.

#include <mpcith.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __LINE__)
#define UNWRITTEN 0xa5

static void check(int holds, const char *condition, int line) {
    if (!holds) {
        fprintf(stderr, "test.c:%d: %s\n", line, condition);
        exit(EXIT_FAILURE);
    }
}

typedef struct {
    uint8_t *data;
    size_t len;
} buffer;

static const buffer NONE = {NULL, 0};

static void *blocks[1024];
static size_t block_count;

// A buffer that lives until the tests end.
static buffer fresh(size_t len) {
    buffer made = {malloc(len), len};
    CHECK(made.data != NULL && block_count < sizeof blocks / sizeof *blocks);
    blocks[block_count++] = memset(made.data, UNWRITTEN, len);
    return made;
}

static buffer resized(buffer old, size_t len) {
    buffer made = fresh(len);
    memcpy(made.data, old.data, len < old.len ? len : old.len);
    return made;
}

static buffer flipped(buffer old) {
    buffer made = resized(old, old.len);
    made.data[old.len / 2] ^= 1;
    return made;
}

static int is_all(buffer bytes, uint8_t value) {
    size_t count = 0;
    for (size_t i = 0; i < bytes.len; i++) count += bytes.data[i] == value;
    return count == bytes.len;
}

// The arguments of one signature. Its context is null unless a test sets one.
typedef struct {
    const mpcith_sig *sig;
    buffer public_key, secret_key, message, context, signature;
} call;

static mpcith_status keypair(call c) {
    return mpcith_sig_keypair(c.sig, c.public_key.data, c.public_key.len, c.secret_key.data,
                              c.secret_key.len);
}

static mpcith_status from_seed(call c, buffer seed) {
    return mpcith_sig_keypair_from_seed(c.sig, c.public_key.data, c.public_key.len,
                                        c.secret_key.data, c.secret_key.len, seed.data, seed.len);
}

static mpcith_status sign(call *c) {
    return mpcith_sig_sign_with_ctx_str(c->sig, c->signature.data, c->signature.len,
                                        &c->signature.len, c->message.data, c->message.len,
                                        c->context.data, c->context.len, c->secret_key.data,
                                        c->secret_key.len);
}

static mpcith_status verify(call c) {
    return mpcith_sig_verify_with_ctx_str(c.sig, c.message.data, c.message.len, c.signature.data,
                                          c.signature.len, c.context.data, c.context.len,
                                          c.public_key.data, c.public_key.len);
}

static call blank(const mpcith_sig *sig) {
    CHECK(sig != NULL);
    call c = {sig,  fresh(sig->length_public_key), fresh(sig->length_secret_key), fresh(33),
              NONE, fresh(sig->length_signature)};
    return c;
}

// Runs a check on a copy `c` of a call, in which one field differs.
#define WITH(base, field, value, condition) \
    do {                                    \
        call c = base;                      \
        c.field = value;                    \
        CHECK(condition);                   \
    } while (0)

static void test_registry(void) {
    size_t count = mpcith_sig_alg_count();
    CHECK(count > 100);
    for (size_t i = 0; i < count; i++) {
        const mpcith_sig *sig = mpcith_sig_new(mpcith_sig_alg_identifier(i));
        CHECK(sig != NULL && sig->index == i);
        CHECK(strcmp(sig->method_name, mpcith_sig_alg_identifier(i)) == 0);
        mpcith_sig_free(sig);
    }
    CHECK(mpcith_sig_alg_identifier(count) == NULL && mpcith_sig_alg_identifier(SIZE_MAX) == NULL);

    const mpcith_sig *sig = mpcith_sig_new("FAEST-V2-128S");
    CHECK(sig != NULL && strcmp(sig->method_name, "faest-v2-128s") == 0);
    CHECK(sig->claimed_nist_level == 1 && sig->length_signature == 4506);
    CHECK(sig->length_public_key == 32 && sig->length_secret_key == 32);
    mpcith_sig_free(sig);

    buffer long_name = fresh(1 << 20);
    long_name.data[long_name.len - 1] = 0;
    const char *unknown[] = {NULL, "", "faest", "faest-v2-128s ", (const char *)long_name.data};
    for (size_t i = 0; i < sizeof unknown / sizeof *unknown; i++) {
        CHECK(mpcith_sig_new(unknown[i]) == NULL);
    }
    mpcith_sig_free(NULL);
}

static void test_scheme(const char *name) {
    call good = blank(mpcith_sig_new(name)), other = blank(good.sig);
    CHECK(keypair(good) == MPCITH_OK && keypair(other) == MPCITH_OK);
    CHECK(sign(&good) == MPCITH_OK && good.signature.len <= good.sig->length_signature);
    good.signature = resized(good.signature, good.signature.len);
    CHECK(verify(good) == MPCITH_OK);

    size_t len = good.signature.len;
    buffer bad[] = {flipped(good.signature), resized(good.signature, len - 1),
                    resized(good.signature, len + 1), fresh(1), fresh(1 << 20), NONE};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        WITH(good, signature, bad[i], verify(c) == MPCITH_BAD_SIGNATURE);
    }
    WITH(good, message, flipped(good.message), verify(c) == MPCITH_BAD_SIGNATURE);
    WITH(good, public_key, other.public_key, verify(c) == MPCITH_BAD_SIGNATURE);

    size_t public_len = good.public_key.len, secret_len = good.secret_key.len;
    WITH(good, public_key, resized(good.public_key, public_len - 1), verify(c) == MPCITH_BAD_KEY);
    WITH(good, public_key, resized(good.public_key, public_len + 1), verify(c) == MPCITH_BAD_KEY);
    WITH(other, secret_key, resized(good.secret_key, secret_len - 1), sign(&c) == MPCITH_BAD_KEY);
    WITH(other, secret_key, resized(good.secret_key, secret_len + 1), sign(&c) == MPCITH_BAD_KEY);
    CHECK(is_all(other.signature, UNWRITTEN));
    mpcith_sig_free(good.sig);
}

static void test_capacities(const mpcith_sig *sig) {
    call made = blank(sig);
    WITH(made, public_key, fresh(sig->length_public_key - 1), keypair(c) == MPCITH_SHORT_BUFFER);
    WITH(made, secret_key, fresh(sig->length_secret_key - 1), keypair(c) == MPCITH_SHORT_BUFFER);
    WITH(made, secret_key, NONE, keypair(c) == MPCITH_SHORT_BUFFER);
    CHECK(is_all(made.public_key, UNWRITTEN) && is_all(made.secret_key, UNWRITTEN));

    CHECK(keypair(made) == MPCITH_OK);
    WITH(made, signature, fresh(sig->length_signature - 1), sign(&c) == MPCITH_SHORT_BUFFER);
    made.signature = fresh(sig->length_signature + 100);
    CHECK(sign(&made) == MPCITH_OK && made.signature.len == sig->length_signature);
    CHECK(is_all((buffer){made.signature.data + made.signature.len, 100}, UNWRITTEN));

    // The library takes no length from the structure.
    mpcith_sig changed = *sig;
    changed.length_signature = 1;
    WITH(made, sig, &changed, (c.signature = fresh(1), sign(&c)) == MPCITH_SHORT_BUFFER);
    changed.index = SIZE_MAX;
    WITH(made, sig, &changed, sign(&c) == MPCITH_BAD_ARGUMENT);
}

static void test_impossible_arguments(const mpcith_sig *sig) {
    call good = blank(sig);
    CHECK(keypair(good) == MPCITH_OK && sign(&good) == MPCITH_OK);
    const mpcith_status BAD = MPCITH_BAD_ARGUMENT;
    WITH(good, sig, NULL, keypair(c) == BAD && sign(&c) == BAD && verify(c) == BAD);
    CHECK(mpcith_sig_sign(sig, good.signature.data, good.signature.len, NULL, NULL, 0,
                          good.secret_key.data, good.secret_key.len) == BAD);

    buffer impossible[] = {{NULL, 32}, {NULL, sig->length_signature}, {fresh(1).data, SIZE_MAX}};
    for (size_t i = 0; i < sizeof impossible / sizeof *impossible; i++) {
        WITH(good, public_key, impossible[i], keypair(c) == BAD && verify(c) == BAD);
        WITH(good, secret_key, impossible[i], keypair(c) == BAD && sign(&c) == BAD);
        WITH(good, message, impossible[i], sign(&c) == BAD && verify(c) == BAD);
        WITH(good, context, impossible[i], sign(&c) == BAD && verify(c) == BAD);
        WITH(good, signature, impossible[i], sign(&c) == BAD && verify(c) == BAD);
        CHECK(from_seed(good, impossible[i]) == BAD);
        CHECK(mpcith_cleanse(impossible[i].data, impossible[i].len) == BAD);
    }
    WITH(good, context, fresh(256), sign(&c) == BAD && verify(c) == BAD);
    CHECK(verify(good) == MPCITH_OK);

    // FAEST v2 excludes a key whose two lowest bits are set.
    memset(good.secret_key.data, 0xff, good.secret_key.len);
    CHECK(sign(&good) == MPCITH_BAD_KEY);
}

static void test_messages_and_contexts(const mpcith_sig *sig) {
    call base = blank(sig);
    CHECK(keypair(base) == MPCITH_OK);
    WITH(base, message, fresh(1 << 22), sign(&c) == MPCITH_OK && verify(c) == MPCITH_OK);

    const buffer contexts[] = {NONE, {fresh(1).data, 0}, fresh(1), fresh(255)};
    for (size_t i = 0; i < 4; i++) {
        WITH(base, context, contexts[i], sign(&c) == MPCITH_OK);
        for (size_t j = 0; j < 4; j++) {
            mpcith_status expected = i == j ? MPCITH_OK : MPCITH_BAD_SIGNATURE;
            WITH(base, context, contexts[j], verify(c) == expected);
        }
    }

    buffer out = base.signature, public_key = base.public_key;
    CHECK(mpcith_sig_sign(sig, out.data, out.len, &out.len, NULL, 0, base.secret_key.data,
                          base.secret_key.len) == MPCITH_OK);
    CHECK(mpcith_sig_verify(sig, NULL, 0, out.data, out.len, public_key.data, public_key.len) ==
          MPCITH_OK);
    WITH(base, message, NONE, verify(c) == MPCITH_OK);
}

static void test_seeds(const mpcith_sig *sig) {
    call made = blank(sig);
    buffer seed = fresh(32);
    CHECK(from_seed(made, fresh(31)) == MPCITH_BAD_ARGUMENT);
    CHECK(from_seed(made, fresh(33)) == MPCITH_BAD_ARGUMENT);
    // The start of the key, from Python's hashlib by the formula of docs/reference/formats.md.
    CHECK(from_seed(made, seed) == MPCITH_OK);
    CHECK(memcmp(made.secret_key.data, "\xbb\x22\xf3\x33\xb4\x5a\xae\xcf", 8) == 0);

    CHECK(mpcith_cleanse(seed.data, seed.len) == MPCITH_OK && is_all(seed, 0));
    CHECK(mpcith_cleanse(NULL, 0) == MPCITH_OK);
}

static void test_status_messages(void) {
    for (mpcith_status a = MPCITH_INTERNAL_ERROR; a <= MPCITH_OK; a++) {
        for (mpcith_status b = a + 1; b <= MPCITH_OK + 1; b++) {
            CHECK(strcmp(mpcith_status_message(a), mpcith_status_message(b)) != 0);
        }
    }
}

int main(void) {
    test_registry();
    test_status_messages();
    const char *names[] = {"faest-v2-128f",           "faest-v3-128f",  "sdith-v3-l1-fast",
                           "mqom-v3-l1-gf16-fast-ot", "mirith-ia-fast", "faest-v2-128f-ed25519"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) test_scheme(names[i]);

    const mpcith_sig *sig = mpcith_sig_new("faest-v2-128f");
    test_capacities(sig);
    test_impossible_arguments(sig);
    test_messages_and_contexts(sig);
    test_seeds(sig);
    mpcith_sig_free(sig);

    while (block_count > 0) free(blocks[--block_count]);
    puts("the C tests pass");
    return EXIT_SUCCESS;
}
