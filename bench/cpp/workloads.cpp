// The workloads as plain C++ loops. `x` holds the active inputs and `c` the constants; the sizes
// are known only at run time. Enzyme's speed depends on the loop order: each plain name has the
// best one that was found for it.

#include <math.h>
#include <stdlib.h>

#define INLINE static inline __attribute__((always_inline))
#define ARGS const double *__restrict x, const double *__restrict c, long n0, long n1, long n2

namespace workloads {

INLINE double *doubles(long n) { return (double *)malloc(n * sizeof(double)); }

INLINE double sigmoid(double z) { return 1 / (1 + exp(-z)); }

INLINE double lse(const double *v, long n) {
    double top = v[0], t = 0;
    for (long i = 1; i < n; i++) top = v[i] > top ? v[i] : top;
    for (long i = 0; i < n; i++) t += exp(v[i] - top);
    return top + log(t);
}

INLINE double sum(ARGS) {
    double t = 0;
    for (long i = 0; i < n0; i++) t += x[i];
    return t;
}

INLINE double sum_sin(ARGS) {
    double t = 0;
    for (long i = 0; i < n0; i++) t += sin(x[i]);
    return t;
}

INLINE double sin_cos_exp(ARGS) {
    double t = 0;
    for (long i = 0; i < n0; i++) t += sin(cos(exp(x[i])));
    return t;
}

INLINE double dot(ARGS) {
    double t = 0;
    for (long i = 0; i < n0; i++) t += x[i] * x[n0 + i];
    return t;
}

INLINE double rosenbrock(ARGS) {
    double t = 0;
    for (long i = 0; i + 1 < n0; i++) {
        double a = x[i + 1] - x[i] * x[i], b = 1 - x[i];
        t += 100 * a * a + b * b;
    }
    return t;
}

INLINE double heat(ARGS) {
    double *u = doubles(n0), *v = doubles(n0);
    for (long i = 0; i < n0; i++) u[i] = v[i] = x[i];
    // Two steps a trip: if u and v are swapped, Enzyme gives a wrong gradient.
    for (long k = 0; k < n1; k += 2) {
        for (long i = 1; i + 1 < n0; i++)
            v[i] = u[i] + 0.25 * (u[i - 1] - 2 * u[i] + u[i + 1])
                 + 0.01 * u[i] * (1 - u[i] * u[i]);
        for (long i = 1; i + 1 < n0; i++)
            u[i] = v[i] + 0.25 * (v[i - 1] - 2 * v[i] + v[i + 1])
                 + 0.01 * v[i] * (1 - v[i] * v[i]);
    }
    double t = 0;
    for (long i = 0; i < n0; i++) t += u[i] * u[i];
    free(u); free(v);
    return t;
}

INLINE double heat_copy(ARGS) {
    double *u = doubles(n0), *v = doubles(n0);
    for (long i = 0; i < n0; i++) u[i] = x[i];
    for (long k = 0; k < n1; k++) {
        for (long i = 1; i + 1 < n0; i++)
            v[i] = u[i] + 0.25 * (u[i - 1] - 2 * u[i] + u[i + 1])
                 + 0.01 * u[i] * (1 - u[i] * u[i]);
        for (long i = 1; i + 1 < n0; i++) u[i] = v[i];
    }
    double t = 0;
    for (long i = 0; i < n0; i++) t += u[i] * u[i];
    free(u); free(v);
    return t;
}

INLINE double nbody(ARGS) {
    double t = 0;
    for (long i = 0; i < n0; i++)
        for (long j = 0; j < i; j++) {
            double a = x[3 * i] - x[3 * j], b = x[3 * i + 1] - x[3 * j + 1];
            double d = x[3 * i + 2] - x[3 * j + 2];
            t -= c[i] * c[j] / sqrt(a * a + b * b + d * d + 0.01);
        }
    return t;
}

INLINE double cholesky(ARGS) {
    double *l = doubles(n0 * n0), t = 0;
    for (long j = 0; j < n0; j++) {
        double d = x[j * n0 + j];
        for (long k = 0; k < j; k++) d -= l[j * n0 + k] * l[j * n0 + k];
        l[j * n0 + j] = d = sqrt(d);
        t += 2 * log(d);
        for (long i = j + 1; i < n0; i++) {
            double a = x[i * n0 + j];
            for (long k = 0; k < j; k++) a -= l[i * n0 + k] * l[j * n0 + k];
            l[i * n0 + j] = a / d;
        }
    }
    free(l);
    return t;
}

INLINE double cholesky_rows(ARGS) {
    double *l = doubles(n0 * n0), t = 0;
    for (long i = 0; i < n0; i++) {
        for (long j = 0; j < i; j++) {
            double a = x[i * n0 + j];
            for (long k = 0; k < j; k++) a -= l[i * n0 + k] * l[j * n0 + k];
            l[i * n0 + j] = a / l[j * n0 + j];
        }
        double a = x[i * n0 + i];
        for (long k = 0; k < i; k++) a -= l[i * n0 + k] * l[i * n0 + k];
        l[i * n0 + i] = sqrt(a);
        t += 2 * log(l[i * n0 + i]);
    }
    free(l);
    return t;
}

INLINE double mlp(ARGS) {
    const double *w1 = x, *b1 = w1 + n1 * n0, *w2 = b1 + n1, *b2 = w2 + n2 * n1;
    double *h = doubles(n1), *z = doubles(n2);
    for (long i = 0; i < n1; i++) {
        double a = b1[i];
        for (long j = 0; j < n0; j++) a += w1[i * n0 + j] * c[j];
        h[i] = tanh(a);
    }
    for (long i = 0; i < n2; i++) {
        double a = b2[i];
        for (long j = 0; j < n1; j++) a += w2[i * n1 + j] * h[j];
        z[i] = a;
    }
    double t = lse(z, n2) - z[3];
    free(h); free(z);
    return t;
}

template <bool by_rows> INLINE double mixture(ARGS) {
    const long n = n0, d = n1, K = n2, tri = d * (d - 1) / 2;
    const double *alpha = x, *mu = alpha + K, *q = mu + K * d, *low = q + K * d;
    double *diag = doubles(K * d), *base = doubles(K), *beta = doubles(K);
    double *e = doubles(d), *y = doubles(d);
    double prior = 0, t = 0;
    for (long k = 0; k < K; k++) {
        double a = alpha[k];
        for (long j = 0; j < d; j++) {
            double g = exp(q[k * d + j]);
            diag[k * d + j] = g;
            a += q[k * d + j];
            prior += g * g;
        }
        base[k] = a;
    }
    for (long j = 0; j < K * tri; j++) prior += low[j] * low[j];
    for (long i = 0; i < n; i++) {
        for (long k = 0; k < K; k++) {
            for (long j = 0; j < d; j++) e[j] = c[i * d + j] - mu[k * d + j];
            double sq = 0;
            if (by_rows) {
                for (long a = 0; a < d; a++) {
                    double z = diag[k * d + a] * e[a];
                    for (long b = 0; b < a; b++) z += low[k * tri + a * (a - 1) / 2 + b] * e[b];
                    sq += z * z;
                }
            } else {
                for (long a = 0; a < d; a++) y[a] = diag[k * d + a] * e[a];
                for (long b = 0; b < d; b++) {
                    const double *column = low + k * tri + b * (2 * d - b - 1) / 2;
                    for (long a = b + 1; a < d; a++) y[a] += column[a - b - 1] * e[b];
                }
                for (long a = 0; a < d; a++) sq += y[a] * y[a];
            }
            beta[k] = base[k] - 0.5 * sq;
        }
        t += lse(beta, K);
    }
    t -= n * lse(alpha, K) + 0.5 * prior;
    free(diag); free(base); free(beta); free(e); free(y);
    return t;
}

INLINE double gmm(ARGS) { return mixture<false>(x, c, n0, n1, n2); }

INLINE double gmm_rows(ARGS) { return mixture<true>(x, c, n0, n1, n2); }

INLINE double lstm(ARGS) {
    const long L = n0, T = n1, B = n2;
    const double *e = x + 8 * L * B;
    double *h = doubles(L * B), *cell = doubles(L * B), *v = doubles(B), t = 0;
    for (long j = 0; j < L * B; j++) h[j] = cell[j] = 0;
    for (long k = 0; k + 1 < T; k++) {
        for (long j = 0; j < B; j++) v[j] = c[k * B + j] * e[j];
        for (long l = 0; l < L; l++) {
            const double *w = x + 4 * l * B, *b = w + 4 * L * B;
            for (long j = 0; j < B; j++) {
                double old = h[l * B + j];
                double keep = sigmoid(v[j] * w[j] + b[j]);
                double in = sigmoid(old * w[B + j] + b[B + j]);
                double out = sigmoid(v[j] * w[2 * B + j] + b[2 * B + j]);
                double a = cell[l * B + j] * keep + in * tanh(old * w[3 * B + j] + b[3 * B + j]);
                cell[l * B + j] = a;
                v[j] = h[l * B + j] = out * tanh(a);
            }
        }
        double z = 2;
        for (long j = 0; j < B; j++) {
            v[j] = v[j] * e[B + j] + e[2 * B + j];
            z += exp(v[j]);
        }
        z = log(z);
        for (long j = 0; j < B; j++) t += c[(k + 1) * B + j] * (v[j] - z);
    }
    free(h); free(cell); free(v);
    return -t / ((T - 1) * B);
}

} // namespace workloads
