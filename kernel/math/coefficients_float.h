// Made by scripts/maths-coefficients from coefficients.sollya.
#pragma once

/// log(2)
static constant float ln_2[] = {0x1.62e4p-1f, 0x1.7f7d1cp-20f};

/// log10(2)
static constant float log10_2[] = {0x1.344p-2f, 0x1.3509f6p-18f};

/// log10(e)
static constant float log10_e[] = {0x1.bcb7b2p-2f, -0x1.5b235ep-27f};

/// exp(x) = 1 + x P(x). Error: 2^-23.3.
static constant float exp_terms[] = {0x1.fffff6p-1f, 0x1.fffdc6p-2f, 0x1.555a7cp-3f, 0x1.573a3ap-5f,
                                     0x1.0fa218p-7f};

/// exp2(x) = 1 + x P(x). Error: 2^-23.3.
static constant float exp2_terms[] = {0x1.62e42ap-1f, 0x1.ebf9c2p-3f, 0x1.c6b6dap-5f, 0x1.3ce8bp-7f,
                                      0x1.5bd8f8p-10f};

/// exp10(x) = 1 + x P(x). Error: 2^-23.3.
static constant float exp10_terms[] = {0x1.26bb16p1f, 0x1.5350d4p1f, 0x1.047448p1f, 0x1.2d80dep0f,
                                       0x1.12b57ap-1f};

/// expm1(x) = x + x^2 P(x). Error: 2^-26.1.
static constant float expm1_terms[] = {0x1.fffffep-2f, 0x1.5554b4p-3f, 0x1.5556f4p-5f, 0x1.12254cp-7f,
                                       0x1.6b99c4p-10f};

/// sinh(x) = x + x^3 P(x^2). Error: 2^-26.1.
static constant float sinh_terms[] = {0x1.5554bp-3f, 0x1.1227a6p-7f};

/// cosh(x) = 1 + x^2 P(x^2). Error: 2^-33.2.
static constant float cosh_terms[] = {0x1p-1f, 0x1.5554e6p-5f, 0x1.6d4f1p-10f};

/// log1p(x) = x + x^2 P(x). Error: 2^-24.9.
static constant float log_terms[] = {-0x1.fffffap-2f, 0x1.5556f2p-2f, -0x1.0004aep-2f, 0x1.98d32ap-3f,
                                     -0x1.535ac6p-3f, 0x1.317f76p-3f, -0x1.251002p-3f, 0x1.65fb5ep-4f};

/// 2 atanh(x) = 2 x + x^3 P(x^2), for pow. Error: 2^-30.1.
static constant float long_log_terms[] = {0x1.55557ap-1f, 0x1.995ed4p-2f, 0x1.31e0d8p-2f};

/// pi, for fused products
static constant float pi_pieces[] = {0x1.921fb6p1f, -0x1.777a5cp-24f, -0x1.ee59dap-49f};

/// pi, for products that are exact as doubles
static constant float short_pi_pieces[] = {0x1.921fb6p1f, -0x1.777a5cp-24f, -0x1.ee59dap-49f};

/// sin(x) = x + x^3 P(x^2), to pi/2. Error: 2^-26.4.
static constant float wide_sin_terms[] = {-0x1.555546p-3f, 0x1.110dep-7f, -0x1.9f431p-13f, 0x1.5b6746p-19f};

/// sin(x) = x + x^3 P(x^2), to pi/4. Error: 2^-26.6.
static constant float sin_terms[] = {-0x1.555536p-3f, 0x1.1101b8p-7f, -0x1.978e8p-13f};

/// cos(x) = 1 + x^2 P(x^2), to pi/4. Error: 2^-31.2.
static constant float cos_terms[] = {-0x1p-1f, 0x1.55553ep-5f, -0x1.6c05a6p-10f, 0x1.983e14p-16f};

/// asin(x) = x + x^3 P(x^2), to 1/2. Error: 2^-27.5.
static constant float asin_terms[] = {0x1.5555cap-3f, 0x1.33016ap-4f, 0x1.748a2cp-5f, 0x1.8bb538p-6f,
                                      0x1.59cc8cp-5f};

/// atan(x) = x + x^3 P(x^2), to 1. Error: 2^-23.1.
static constant float atan_terms[] = {-0x1.5552dep-2f, 0x1.99127ap-3f, -0x1.1f9158p-3f, 0x1.9850bep-4f,
                                      -0x1.ed33aap-5f, 0x1.954448p-6f, -0x1.3c1344p-8f};

/// erfc(x) = exp(-x P(x)), for erf. Error: 2^-22.1.
static constant float erf_terms[] = {0x1.20dd78p0f,   0x1.45f10ap-1f,  0x1.a5a742p-4f,  -0x1.4477dep-6f,
                                     0x1.0c9d0ap-10f, 0x1.2a6512p-11f, -0x1.cd962ep-14f};

/// The c below
static constant float erfc_pivot[] = {0x1p1f};

/// exp(x^2) erfc(x) = v (v + (1 - v) P(v - 1/2)), where v = c / (x + c). Error: 2^-24.0.
static constant float erfc_terms[] = {0x1.619cap-6f,  -0x1.2a3f1p-1f, -0x1.823cb4p-5f, 0x1.93cf6ap-3f,
                                      0x1.9f1028p-5f, -0x1.abda4p-4f, -0x1.3562cp-6f,  0x1.da811cp-5f};

/// log(2 pi) / 2
static constant float ln_root_2_pi[] = {0x1.d67f1cp-1f};

/// The rest of Stirling's formula is P(1 / x^2) / x, from 12 on. Error: 2^-31.1.
static constant float stirling_terms[] = {0x1.555554p-4f, -0x1.6b5a86p-9f};

/// 1 / gamma(1 + x) = 1 + x P(x). Error: 2^-24.4.
static constant float gamma_terms[] = {0x1.2788ccp-1f,  -0x1.4fcfacp-1f, -0x1.580f78p-5f, 0x1.553bp-3f,
                                       -0x1.59cd1ep-5f, -0x1.4d03b4p-7f, 0x1.d69ae2p-8f};

/// sin(x) = x + x^3 P(x^2), to pi/2. Error: 2^-19.7.
static constant float fast_sin_terms[] = {-0x1.5550eap-3f, 0x1.106d64p-7f, -0x1.848a9p-13f};

/// exp2(x) = 1 + x P(x), from 0 to 1. Error: 2^-18.3.
static constant float fast_exp2_terms[] = {0x1.62d6c6p-1f, 0x1.ee2454p-3f, 0x1.abf854p-5f, 0x1.b7f75ap-7f};

/// log2(1 + x) = x P(x). Error: 2^-17.0.
static constant float fast_log2_terms[] = {0x1.7154e4p0f,   -0x1.7141fep-1f, 0x1.eb53fep-2f,
                                           -0x1.77483cp-2f, 0x1.45d5f6p-2f,  -0x1.a65724p-3f};

/// The bits of 2 / pi, after a word of zeros.
static constant ulong two_over_pi[] = {0,
                                       11743562013128004905UL,
                                       18169587780923219392UL,
                                       15808362127397457985UL,
                                       18325537948574664033UL,
                                       13196794004601950944UL};

/// pi / 4, as a fraction of 64 bits.
static constant ulong quarter_pi_bits = 14488038916154245685UL;
