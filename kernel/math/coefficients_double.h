// Made by scripts/maths-coefficients from coefficients.sollya.
#pragma once

/// log(2)
static constant double ln_2[] = {0x1.62e42fefa38p-1, 0x1.ef35793c7673p-45};

/// log10(2)
static constant double log10_2[] = {0x1.34413509f78p-2, 0x1.fef311f12b358p-46};

/// log10(e)
static constant double log10_e[] = {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};

/// exp(x) = 1 + x P(x). Error: 2^-57.8.
static constant double exp_terms[] = {0x1p0,
                                      0x1.000000000000ap-1,
                                      0x1.555555555550cp-3,
                                      0x1.5555555550794p-5,
                                      0x1.11111111247cp-7,
                                      0x1.6c16c1843ccc6p-10,
                                      0x1.a01a0137b23bep-13,
                                      0x1.a01999ff40d8cp-16,
                                      0x1.71df0dda8504fp-19,
                                      0x1.28ad6e9fe2867p-22,
                                      0x1.ad9d8061c42f7p-26};

/// exp2(x) = 1 + x P(x). Error: 2^-57.7.
static constant double exp2_terms[] = {0x1.62e42fefa39efp-1,  0x1.ebfbdff82c59cp-3,  0x1.c6b08d704a0d4p-5,
                                       0x1.3b2ab6fba11f3p-7,  0x1.5d87fe78b3c05p-10, 0x1.4309130c01cc2p-13,
                                       0x1.ffcbfbf889592p-17, 0x1.62bfcddc3f242p-20, 0x1.b5260e57d6eb7p-24,
                                       0x1.e611a4d8a21bbp-28, 0x1.e80d8a45aa5dap-32};

/// exp10(x) = 1 + x P(x). Error: 2^-57.6.
static constant double exp10_terms[] = {0x1.26bb1bbb55516p1,   0x1.53524c73cea6fp1,  0x1.0470591de2b6dp1,
                                        0x1.2bd7609fd671dp0,   0x1.1429ffd2147eep-1, 0x1.a7ed709c55f17p-3,
                                        0x1.16e4df0fd30b9p-4,  0x1.411666cd6a516p-6, 0x1.48997d181942dp-8,
                                        0x1.2f6b6ff643091p-10, 0x1.f82b5a5b86db9p-13};

/// expm1(x) = x + x^2 P(x). Error: 2^-55.5.
static constant double expm1_terms[] = {0x1.0000000000005p-1,  0x1.555555555554fp-3,  0x1.555555555225ep-5,
                                        0x1.1111111114f35p-7,  0x1.6c16c17ecff7fp-10, 0x1.a01a018632a44p-13,
                                        0x1.a019a7b0bf638p-16, 0x1.71de690a7a59p-19,  0x1.28a19744cf13p-22,
                                        0x1.ae9454f1a61b9p-26};

/// sinh(x) = x + x^3 P(x^2). Error: 2^-61.6.
static constant double sinh_terms[] = {0x1.5555555555559p-3, 0x1.111111110f62ap-7, 0x1.a01a01b02050bp-13,
                                       0x1.71ddf7afd6555p-19, 0x1.af5ff37f2bf22p-26};

/// cosh(x) = 1 + x^2 P(x^2). Error: 2^-57.9.
static constant double cosh_terms[] = {0x1.000000000000cp-1, 0x1.555555554fd67p-5, 0x1.6c16c1863e1e7p-10,
                                       0x1.a01994fface35p-16, 0x1.28b1bdd55ee87p-22};

/// 2 atanh(x) = 2 x + x^3 P(x^2). Error: 2^-59.4.
static constant double log_terms[] = {0x1.5555555555592p-1, 0x1.999999997ff08p-2, 0x1.24924941e2eb6p-2,
                                      0x1.c71c5212a2141p-3, 0x1.74663d56ba4dap-3, 0x1.39a1dcb62695ep-3,
                                      0x1.2f0440ec9d06dp-3};

/// 2 atanh(x) = 2 x + x^3 P(x^2), for pow. Error: 2^-66.5.
static constant double long_log_terms[] = {0x1.5555555555555p-1, 0x1.9999999999d11p-2, 0x1.24924924397f8p-2,
                                           0x1.c71c724b66eb6p-3, 0x1.745ce1c8ca2ep-3,  0x1.3b20247f7533dp-3,
                                           0x1.0f67445fd187bp-3, 0x1.0f0dd0eb5241fp-3};

/// pi, for fused products
static constant double pi_pieces[] = {0x1.921fb54442d18p1, 0x1.1a62633145c07p-53, -0x1.f1976b7ed8fbcp-109};

/// pi, for products that are exact as doubles
static constant double short_pi_pieces[] = {0x1.921fb544p1, 0x1.0b4611a6p-33, 0x1.3198a2ep-68,
                                            0x1.b839a252049c1p-103};

/// sin(x) = x + x^3 P(x^2), to pi/2. Error: 2^-61.5.
static constant double wide_sin_terms[] = {
    -0x1.5555555555555p-3,  0x1.11111111110c8p-7,  -0x1.a01a01a014d6bp-13, 0x1.71de3a52a0768p-19,
    -0x1.ae6454d44b3f2p-26, 0x1.6123ccf980e48p-33, -0x1.ae4380021342cp-41, 0x1.88321a438725bp-49};

/// sin(x) = x + x^3 P(x^2), to pi/4. Error: 2^-57.8.
static constant double sin_terms[] = {-0x1.5555555555548p-3, 0x1.111111110f72ep-7,   -0x1.a01a019be8bb9p-13,
                                      0x1.71de3554bc8bdp-19, -0x1.ae5e4b200af58p-26, 0x1.5d8b359ee7cb3p-33};

/// cos(x) = 1 + x^2 P(x^2), to pi/4. Error: 2^-53.8.
static constant double cos_terms[] = {-0x1.fffffffffff93p-2, 0x1.555555554edf9p-5,   -0x1.6c16c163ded02p-10,
                                      0x1.a019f7f606805p-16, -0x1.27df36a3b2e0ap-22, 0x1.1b870ff4b8e28p-29};

/// asin(x) = x + x^3 P(x^2), to 1/2. Error: 2^-55.8.
static constant double asin_terms[] = {0x1.5555555555387p-3, 0x1.333333336f881p-4,  0x1.6db6db41d4144p-5,
                                       0x1.f1c72c6d3c79fp-6, 0x1.6e89ef7bc4f57p-6,  0x1.1c6c279d2ba06p-6,
                                       0x1.c6f880a57ce1dp-7, 0x1.8ee4914ffdeabp-7,  0x1.aab4741dc41b9p-8,
                                       0x1.40b14f415897dp-6, -0x1.0af3e3ab7e86bp-6, 0x1.05ce03cbc5f09p-5};

/// atan(x) = x + x^3 P(x^2), to 1. Error: 2^-54.8.
static constant double atan_terms[] = {
    -0x1.555555555544cp-2,  0x1.9999999984113p-3,  -0x1.2492491fa21dcp-3, 0x1.c71c709e1b6bep-4,
    -0x1.745d02310e01dp-4,  0x1.3b12b2e8ae557p-4,  -0x1.11089cfdcac9bp-4, 0x1.e17816e0981f2p-5,
    -0x1.ad32b89af2999p-5,  0x1.7ee3f0307cdc2p-5,  -0x1.4f45128070e29p-5, 0x1.1715be0d834d6p-5,
    -0x1.a726570e10fcep-6,  0x1.162be6d36a5a9p-6,  -0x1.2cf6e4ea0ed93p-7, 0x1.f96b9af0bca1ep-9,
    -0x1.31295d5addd9ep-10, 0x1.d3b9763897134p-13, -0x1.53e472ed95f2cp-16};

/// erfc(x) = exp(-x P(x)), for erf. Error: 2^-51.6.
static constant double erf_terms[] = {0x1.20dd750429b6cp0,    0x1.45f306dc9cc05p-1,   0x1.a4f4e2a14c587p-4,
                                      -0x1.3966856f7856dp-6,  -0x1.b6b7653d3649ap-13, 0x1.bca740814e5aap-10,
                                      -0x1.356cae05c0838p-11, 0x1.b54596ed13a4ap-16,  0x1.0c97249f9129ap-14,
                                      -0x1.e48b228e72ed6p-16, 0x1.28020d1b90d88p-19,  0x1.1826ea11ae17bp-18,
                                      -0x1.8837466c3596dp-19, 0x1.390bacb4c53d8p-20,  -0x1.6280fafda7bp-22,
                                      0x1.2acb3d0ecc6b7p-24,  -0x1.774d687b5a502p-27, 0x1.563831ce92d4ep-30,
                                      -0x1.ac38576734787p-34, 0x1.484eb033f60c4p-38,  -0x1.cfcb4081f7fa7p-44};

/// The c below
static constant double erfc_pivot[] = {0x1p2};

/// exp(x^2) erfc(x) = v (v + (1 - v) P(v - 1/2)), where v = c / (x + c). Error: 2^-52.2.
static constant double erfc_terms[] = {
    -0x1.ced9a81ee3d57p-2, -0x1.ed6dbb19179bcp0,  -0x1.277cb9afe167ap1,  -0x1.3a0ea844f3641p1,
    -0x1.21528e52d3a2fp1,  -0x1.bc8a88011ba0dp0,  -0x1.075d6a725a09ep0,  -0x1.7abb3f7faafp-2,
    0x1.5d4084a6fbba5p-5,  0x1.41ee0f76aede6p-3,  0x1.4d6728ff5238bp-4,  -0x1.2b4769dee34p-6,
    -0x1.68322d03a5c13p-5, -0x1.5c82a538072b3p-7, 0x1.1803a0b28da4ap-6,  0x1.596dfae9917cbp-7,
    -0x1.89ab3bdad9312p-8, -0x1.891928525cd6ap-8, 0x1.da2337cf8af29p-10, 0x1.d21a49b6bb7d5p-10};

/// log(2 pi) / 2
static constant double ln_root_2_pi[] = {0x1.d67f1c864beb5p-1};

/// The rest of Stirling's formula is P(1 / x^2) / x, from 12 on. Error: 2^-57.4.
static constant double stirling_terms[] = {0x1.5555555555551p-4, -0x1.6c16c16b24f4dp-9, 0x1.a019f0c00ddfp-11,
                                           -0x1.37f91130400a4p-11, 0x1.a84f8dbd99772p-11};

/// 1 / gamma(1 + x) = 1 + x P(x). Error: 2^-56.3.
static constant double gamma_terms[] = {0x1.2788cfc6fb61bp-1,  -0x1.4fcf4026afa27p-1,  -0x1.5815e8fa285d1p-5,
                                        0x1.5512320b434a1p-3,  -0x1.59af103bf7178p-5,  -0x1.3b4af282fd3aep-7,
                                        0x1.d919c502a963bp-8,  -0x1.31711398f8bd9p-10, -0x1.c364cfc5901fdp-13,
                                        0x1.0c8ab0eca16b7p-13, -0x1.51d663e756f1cp-16, -0x1.50357efca6a28p-20,
                                        0x1.318355f084adap-20, -0x1.aeeb78b2db1dep-23};

/// sin(x) = x + x^3 P(x^2), to pi/2. Error: 2^-19.7.
static constant double fast_sin_terms[] = {-0x1.5550e9bc8f065p-3, 0x1.106d5ee16f9a6p-7,
                                           -0x1.848a36435415bp-13};

/// The bits of 2 / pi, after a word of zeros.
static constant ulong two_over_pi[] = {0,
                                       11743562013128004905UL,
                                       18169587780923219392UL,
                                       15808362127397457985UL,
                                       18325537948574664033UL,
                                       13196794004601950944UL,
                                       452944820249399836UL,
                                       18311050168422213438UL,
                                       16754012890938950788UL,
                                       16833452818741296705UL,
                                       4148332274289687028UL,
                                       11278244420634880059UL,
                                       2303758334597371919UL,
                                       17235013589178936607UL,
                                       7869616827067468215UL,
                                       5712322887342352941UL,
                                       8441921394348257659UL,
                                       4397547296490951402UL,
                                       7780917995555872008UL,
                                       6197850593633725355UL};

/// pi / 4, as a fraction of 64 bits.
static constant ulong quarter_pi_bits = 14488038916154245685UL;
