import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import java.security.Signature;
import java.security.cert.CertPathValidator;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateFactory;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Set;
import org.bouncycastle.asn1.pkcs.CertificationRequest;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.pqc.jcajce.provider.BouncyCastlePQCProvider;

/** In each folder, "leaf" must validate under "root" today and no longer in two days. */
final class Validate {
    public static void main(String[] folders) throws Exception {
        Security.addProvider(new BouncyCastleProvider());
        Security.addProvider(new BouncyCastlePQCProvider());
        Instant now = Instant.now();
        for (String name : folders) {
            Path folder = Path.of(name);
            X509Certificate root = load(folder.resolve("root"));
            X509Certificate leaf = load(folder.resolve("leaf"));
            root.verify(root.getPublicKey());
            validate(root, leaf, now);
            refuse(root, load(folder.resolve("changed")), now, "does not verify");
            refuse(root, leaf, now.plus(Duration.ofDays(2)), "expired");
            checkRequest(folder.resolve("request"));
        }
    }

    private static X509Certificate load(Path file) throws Exception {
        try (InputStream in = Files.newInputStream(file)) {
            return (X509Certificate) CertificateFactory.getInstance("X.509", "BC").generateCertificate(in);
        }
    }

    private static void validate(X509Certificate root, X509Certificate leaf, Instant time)
            throws Exception {
        var parameters = new PKIXParameters(Set.of(new TrustAnchor(root, null)));
        parameters.setRevocationEnabled(false);
        parameters.setDate(Date.from(time));
        var path = CertificateFactory.getInstance("X.509", "BC").generateCertPath(List.of(leaf));
        CertPathValidator.getInstance("PKIX", "BC").validate(path, parameters);
    }

    private static void refuse(X509Certificate root, X509Certificate leaf, Instant time, String why)
            throws Exception {
        try {
            validate(root, leaf, time);
        } catch (CertPathValidatorException refusal) {
            if (!(refusal + " " + refusal.getCause()).contains(why)) {
                throw refusal;
            }
            return;
        }
        throw new AssertionError("no refusal that says: " + why);
    }

    private static void checkRequest(Path file) throws Exception {
        var request = CertificationRequest.getInstance(Files.readAllBytes(file));
        var info = request.getCertificationRequestInfo();
        var verifier = Signature.getInstance(request.getSignatureAlgorithm().getAlgorithm().getId());
        verifier.initVerify(BouncyCastleProvider.getPublicKey(info.getSubjectPublicKeyInfo()));
        verifier.update(info.getEncoded());
        if (!verifier.verify(request.getSignature().getOctets())) {
            throw new AssertionError("Bouncy Castle refuses our request");
        }
    }
}
