// Times the function that WORKLOAD names, and Enzyme's value and gradient of it. This text follows
// that of workloads.cpp. The clock is read here, so nothing of Python or JAX is counted.

#include <string.h>
#include <time.h>

static void write_value(ARGS, double *__restrict y) { *y = workloads::WORKLOAD(x, c, n0, n1, n2); }

static double plain(ARGS, double *__restrict, long) {
    return workloads::WORKLOAD(x, c, n0, n1, n2);
}

static double value_and_gradient(ARGS, double *__restrict gradient, long len) {
    double y = 0, seed = 1;
    memset(gradient, 0, len * sizeof(double));
    enzyme::__enzyme_autodiff<void>((void *)write_value, enzyme_dup, x, gradient, enzyme_const, c,
                                    enzyme_const, n0, enzyme_const, n1, enzyme_const, n2,
                                    enzyme_dup, &y, &seed);
    return y;
}

static double microseconds() {
    timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * 1e6 + t.tv_nsec / 1e3;
}

// `request` holds three sizes, the gradient's length and the seconds to spend. `result` gets the
// two times and the value. The method is that of `least_microseconds` in the Rust.
template <class Result, class Gradient, class X, class C, class Request>
void measure(Result &result, Gradient &gradient, const X &x, const C &c, const Request &request) {
    typedef double (*Job)(const double *, const double *, long, long, long, double *, long);
    Job volatile jobs[2] = {plain, value_and_gradient}; // opaque to the optimiser
    long calls[2] = {1, 1}, n0 = request[0], n1 = request[1], n2 = request[2], len = request[3];
    double value = 0, end = microseconds() + request[4] * 1e6;
    auto time = [&](int k) {
        double start = microseconds();
        for (long i = 0; i < calls[k]; i++)
            value = jobs[k](&x[0], &c[0], n0, n1, n2, &gradient[0], len);
        return microseconds() - start;
    };
    result[0] = result[1] = INFINITY;
    for (long round = 0; round < 2 || microseconds() < end; round++)
        for (int k = 0; k < 2; k++) {
            while (time(k) < 200) calls[k] *= 2;
            result[k] = fmin(result[k], time(k) / calls[k]);
        }
    result[2] = value;
}
