<?php

// A key and a certificate that were made for this test.
$key = <<<PEM
-----BEGIN PRIVATE KEY-----
MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQDUQQ5mds6GpGwt
4fgEuKixzHauBKhEc0abGCCE8Vb15zsBHTws3bClKnJJMi4njSwWyvXmmUQYs9Cr
Ff0WASASQcdfJ6mmAcwEbj5/Kz6LtzXBgBinzplaaJhbM4inqxmRTVTFt7HQ36IE
6NoBVQQKh02OGHdvH02m9Kb/BFm4/IqIZGnX4v8cxlidDU0y7q4W1TaKGojvBv35
17QdknCJIaG2yzhYxCPErveSZMRC8cav0pUxPAWhtvaV4A9dD7I6oHMw3UsqmmsM
TAgl5fCBJTg+qYSfuhtEdbYcEZ1VrtYDJOK6dWLoPivpwqoKmdD/cka6//pYzW7l
FqaysoazAgMBAAECggEAYVAeaQ3pbEOwMW0byBZdiX7jnq8V8qQjZ/Is3qbDpuRH
4h/kOfG+DkuisDpofMu1vhF5oir81JKEhhwDt/X2HUi5PsAxgKHsRs/AqY9LEsWB
yOCQ7UbEenXf/FhpO+4vP7YDus6YoNoXL0cOxHOU8brM7Ov8vh7M/FHIyrzU4gFZ
B8Y7EoT61aF5Zl0DShZSWUfMASKGZRUdjDpg5RLim8IuYLKPugdyV92PC/hHcve+
+VbxXaEU1OZw1ZnL/ZQqDatj/z9kmcVuARNBOeDe91TvS0BMUJMwmqBZu7kl1nYN
rFo9VD6Azz/R+uK8BX3d84EKVwnTM3F4gtTDJRevuQKBgQD0mx+DH+18N0BNZXXE
TBnODZc3yUsNsoEVxEVCKl3TlZASfrn6v5gWcp/IzueCtrPNJgM0+MB5s0o1Eex1
oXzPkh+m0M9JCzciVo5dLxyxWQ5Ls1FMHw2JDcdP2Z4WuMiNdjMQaNPi0D4b2ToD
xhsZ2GtO9t5v8SIuI+/0aPHEfQKBgQDeJCTmx8WMnwbQiplAEEAhKGGoSM98Qxz6
Y1MzQZDRr0YwxHorTQcJvU9JrHuIDHDONHdQ2IBL/TAJR2c2MMX7nVruCm8e0Qd9
2nFaDG9AXV2o/N5NrQZcm3+lsLNt8T1j/W9KIZ0YVugNLcbc+yFd4HtX+R+5TiD7
hL38a/ZO7wKBgCLDUQ0vom6+43Kccso9DoXMRKt2/iWqMtJHHJi0sLT7UohuXjwW
sqSuEatWTGy1ToRfXKFQoPoq0ucL7xEgrD5LxBfPIUZ+Q42rw3vW0DscLv3vNCSf
XSsXPDZK9T7BcC86lzND0qkvc0Q98RLMOtnHeii0yRQbrwHjtZyEtad5AoGAVANz
eVzAmAhk+WYRw6rhtiihlpXC8wom4YPDKbV4YfVaJIOKeOnu6X4RiJmVNsUNvM8W
+RqImzSsgDXjERmtJxZCF5kWoZ8IqE5/ZEEjqkIldA3+vX3c1BVzV2TW15PPVgu5
lV3VHilwJdvURCsuWWTXAVSU7O5hhv6TI+5o/z0CgYEAy4COOLhzFHJLK9a7CEEv
J12TEyZRz7Ttfz2l3S5qzEP90yv6Go8IeThIRcmxivPGR5CWZjqmn/rUhJJFBhn6
QHfgChidgONfikaUSwr3IVRCSkdiwZ1p6VRuX/Tl8EkN/dTgmMDpHk10ngGvnztw
S09CW4Tf6rqjOxTRYuZJb3g=
-----END PRIVATE KEY-----
PEM;
$certificate = <<<PEM
-----BEGIN CERTIFICATE-----
MIIDJTCCAg2gAwIBAgICEjQwDQYJKoZIhvcNAQELBQAwGTEXMBUGA1UEAwwOVGVz
dCBhdXRob3JpdHkwIBcNMjcwMTA1MjAwNjI3WhgPMjEyNjEyMTIyMDA2MjdaMCsx
FTATBgNVBAoMDE9wbGluZSB0ZXN0czESMBAGA1UEAwwJbG9jYWxob3N0MIIBIjAN
BgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEA1EEOZnbOhqRsLeH4BLioscx2rgSo
RHNGmxgghPFW9ec7AR08LN2wpSpySTIuJ40sFsr15plEGLPQqxX9FgEgEkHHXyep
pgHMBG4+fys+i7c1wYAYp86ZWmiYWzOIp6sZkU1Uxbex0N+iBOjaAVUECodNjhh3
bx9NpvSm/wRZuPyKiGRp1+L/HMZYnQ1NMu6uFtU2ihqI7wb9+de0HZJwiSGhtss4
WMQjxK73kmTEQvHGr9KVMTwFobb2leAPXQ+yOqBzMN1LKpprDEwIJeXwgSU4PqmE
n7obRHW2HBGdVa7WAyTiunVi6D4r6cKqCpnQ/3JGuv/6WM1u5RamsrKGswIDAQAB
o2MwYTAUBgNVHREEDTALgglsb2NhbGhvc3QwCQYDVR0TBAIwADAdBgNVHQ4EFgQU
YK4hO4JlnRegq5YGEMAeD0xoaWMwHwYDVR0jBBgwFoAUK7z8z5urJmmUtNnyxkCz
jmujcbwwDQYJKoZIhvcNAQELBQADggEBAGAYrWYUeKIM685A8fx/5A07CuPzhBps
zh58BpuQ9uQszViKrC7wUiXeAcKUos3IzQl9uUbdYrGkveK9vKTMAKtMw5CSY3UH
tl5HecJrK1JMymnNcQUr2hLCg+sul3EfUsDL7nH0n5maCIkRYkSIQbfQ1USduEon
7AC3/YA1KrxYFCiBcrKFyR32EMQ5uAZ3EvZ76GsP82aHgImji78lKntDEHVKBr7E
u5J8hQh33aSKAsJrCbibNMGjOSd54ryb1nOpQldirRIrHL/LiYrCG2ezl5K1NTur
DUDIiKNs0vSWcDqOSsJEyW2p0/IbNLHbNp2PoPV9hmonvZlR4zn0xiw=
-----END CERTIFICATE-----
PEM;
foreach ([OPENSSL_ALGO_SHA1, 'sha256', OPENSSL_ALGO_SHA512] as $digest) {
    openssl_sign('message', $signature, $key, $digest);
    echo md5($signature), ' ', openssl_verify('message', $signature, $certificate, $digest), openssl_verify('other', $signature, $certificate, $digest), "\n";
}
$details = openssl_pkey_get_details(openssl_pkey_get_private($key));
openssl_public_encrypt('secret', $sealed, $details['key'], OPENSSL_PKCS1_OAEP_PADDING);
openssl_private_decrypt($sealed, $opened, $key, OPENSSL_PKCS1_OAEP_PADDING);
echo json_encode([$opened, $details['bits'], md5($details['key']), openssl_pkey_get_private('nonsense'), openssl_x509_fingerprint($certificate)]), "\n";
$facts = openssl_x509_parse($certificate);
echo json_encode([$facts['name'], $facts['issuer'], $facts['serialNumber'], $facts['validFrom'], $facts['validTo_time_t'], $facts['extensions']['subjectAltName']]), "\n";
