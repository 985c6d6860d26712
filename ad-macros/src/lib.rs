//! The derive, the attributes and the source transformation of ad-host.
