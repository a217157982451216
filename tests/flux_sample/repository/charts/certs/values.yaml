issuer: self-signed
