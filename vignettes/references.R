# Every source that the lessons and the help pages cite, in Markdown. The help pages read this file through the template
# of the same name in man/roxygen/templates.

# The full entry for a source. `doi_format` is a format for sprintf(), and by default makes a Markdown link.
reference <- function(key, doi_format = "[doi:%1$s](https://doi.org/%1$s)") {
  entry <- bibliography[[key]]
  if (is.null(entry)) stop("vignettes/references.R has no source called ", key, ".", call. = FALSE)
  is_doi <- seq_along(entry) %in% match("doi", names(entry))
  entry[is_doi] <- sprintf(doi_format, entry[is_doi])
  paste(entry, collapse = " ")
}

bibliography <- list(
  agresti1998 = c(
    "Agresti, A. and Coull, B. A. (1998). Approximate is better than \"exact\" for interval estimation of binomial",
    "proportions. *The American Statistician* 52, 119--126."
  ),
  baranchik1964 = c(
    "Baranchik, A. J. (1964). *Multiple Regression and Estimation of the Mean of a Multivariate Normal Distribution*.",
    "Technical Report 51, Department of Statistics, Stanford University."
  ),
  berger1985 = c(
    "Berger, J. O. (1985). *Statistical Decision Theory and Bayesian Analysis*, 2nd edition. Springer.",
    doi = "10.1007/978-1-4757-4286-2"
  ),
  bickel1981 = c(
    "Bickel, P. J. (1981). Minimax estimation of the mean of a normal distribution when the parameter space is",
    "restricted. *Annals of Statistics* 9, 1301--1309."
  ),
  brown2001 = c(
    "Brown, L. D., Cai, T. T. and DasGupta, A. (2001). Interval estimation for a binomial proportion.",
    "*Statistical Science* 16, 101--133.",
    doi = "10.1214/ss/1009213286"
  ),
  casella1981 = c(
    "Casella, G. and Strawderman, W. E. (1981). Estimating a bounded normal mean. *Annals of Statistics* 9, 870--878.",
    doi = "10.1214/aos/1176345527"
  ),
  clopper1934 = c(
    "Clopper, C. J. and Pearson, E. S. (1934). The use of confidence or fiducial limits illustrated in the case of the",
    "binomial. *Biometrika* 26, 404--413."
  ),
  donoho1990 = c(
    "Donoho, D. L., Liu, R. C. and MacGibbon, B. (1990). Minimax risk over hyperrectangles, and implications.",
    "*Annals of Statistics* 18, 1416--1437.",
    doi = "10.1214/aos/1176347758"
  ),
  donoho1994 = c(
    "Donoho, D. L. and Johnstone, I. M. (1994). Ideal spatial adaptation by wavelet shrinkage.",
    "*Biometrika* 81, 425--455.",
    doi = "10.1093/biomet/81.3.425"
  ),
  efron1973 = c(
    "Efron, B. and Morris, C. (1973). Stein's estimation rule and its competitors: an empirical Bayes approach.",
    "*Journal of the American Statistical Association* 68, 117--130.",
    doi = "10.1080/01621459.1973.10481350"
  ),
  ferguson1967 = "Ferguson, T. S. (1967). *Mathematical Statistics: A Decision Theoretic Approach*. Academic Press.",
  firdaus2026 = c(
    "Firdaus, I M. T. H. (2026). *How Many Atoms, and Where: Predicting the Discrete Optima of Capacity, Minimax",
    "Estimation and the NPMLE Under Gaussian Noise*. Working paper.",
    "<https://github.com/Tristan-tech-ai/how-many-atoms>"
  ),
  gneiting2007 = c(
    "Gneiting, T. and Raftery, A. E. (2007). Strictly proper scoring rules, prediction, and estimation.",
    "*Journal of the American Statistical Association* 102, 359--378."
  ),
  herrmann2026 = c(
    "Herrmann, M. L. (2026). *Deterministic Certification for the Bounded Normal Mean*. Software and paper.",
    "<https://github.com/Maar10Herr/Bounded-Normal-Minimax-Certificate-Public>"
  ),
  hodges1950 = c(
    "Hodges, J. L. and Lehmann, E. L. (1950). Some problems in minimax point estimation.",
    "*Annals of Mathematical Statistics* 21, 182--197.",
    doi = "10.1214/aoms/1177729838"
  ),
  james1961 = c(
    "James, W. and Stein, C. (1961). Estimation with quadratic loss.",
    "*Proceedings of the Fourth Berkeley Symposium on Mathematical Statistics and Probability* 1, 361--379."
  ),
  jeffreys1946 = c(
    "Jeffreys, H. (1946). An invariant form for the prior probability in estimation problems.",
    "*Proceedings of the Royal Society of London A* 186, 453--461.",
    doi = "10.1098/rspa.1946.0056"
  ),
  karlin1956 = c(
    "Karlin, S. and Rubin, H. (1956). The theory of decision procedures for distributions with monotone likelihood",
    "ratio. *Annals of Mathematical Statistics* 27, 272--299.",
    doi = "10.1214/aoms/1177728259"
  ),
  kempthorne1987 = c(
    "Kempthorne, P. J. (1987). Numerical specification of discrete least favorable prior distributions.",
    "*SIAM Journal on Scientific and Statistical Computing* 8, 171--184.",
    doi = "10.1137/0908028"
  ),
  kullback1951 = c(
    "Kullback, S. and Leibler, R. A. (1951). On information and sufficiency.",
    "*Annals of Mathematical Statistics* 22, 79--86.",
    doi = "10.1214/aoms/1177729694"
  ),
  lehmann1998 = c(
    "Lehmann, E. L. and Casella, G. (1998). *Theory of Point Estimation*, 2nd edition. Springer.",
    doi = "10.1007/b98854"
  ),
  marchand2001 = c(
    "Marchand, E. and Perron, F. (2001). Improving on the MLE of a bounded normal mean.",
    "*Annals of Statistics* 29, 1078--1093.",
    doi = "10.1214/aos/1013699994"
  ),
  mee1984 = c(
    "Mee, R. W. (1984). Confidence bounds for the difference between two probabilities. *Biometrics* 40, 1175--1176."
  ),
  morris2019 = c(
    "Morris, T. P., White, I. R. and Crowther, M. J. (2019). Using simulation studies to evaluate statistical methods.",
    "*Statistics in Medicine* 38, 2074--2102.",
    doi = "10.1002/sim.8086"
  ),
  newcombe1998 = c(
    "Newcombe, R. G. (1998). Interval estimation for the difference between independent proportions: comparison of",
    "eleven methods. *Statistics in Medicine* 17, 873--890."
  ),
  neyman1933 = c(
    "Neyman, J. and Pearson, E. S. (1933). On the problem of the most efficient tests of statistical hypotheses.",
    "*Philosophical Transactions of the Royal Society A* 231, 289--337.",
    doi = "10.1098/rsta.1933.0009"
  ),
  stein1956 = c(
    "Stein, C. (1956). Inadmissibility of the usual estimator for the mean of a multivariate normal distribution.",
    "*Proceedings of the Third Berkeley Symposium on Mathematical Statistics and Probability* 1, 197--206."
  ),
  varian1975 = c(
    "Varian, H. R. (1975). A Bayesian approach to real estate assessment. In S. E. Fienberg and A. Zellner (editors),",
    "*Studies in Bayesian Econometrics and Statistics*, 195--208. North-Holland."
  ),
  wald1950 = "Wald, A. (1950). *Statistical Decision Functions*. Wiley.",
  wasserman2004 = c(
    "Wasserman, L. (2004). *All of Statistics: A Concise Course in Statistical Inference*. Springer.",
    doi = "10.1007/978-0-387-21736-9"
  ),
  wilson1927 = c(
    "Wilson, E. B. (1927). Probable inference, the law of succession, and statistical inference.",
    "*Journal of the American Statistical Association* 22, 209--212."
  ),
  zellner1986 = c(
    "Zellner, A. (1986). Bayesian estimation and prediction using asymmetric loss functions.",
    "*Journal of the American Statistical Association* 81, 446--451.",
    doi = "10.1080/01621459.1986.10478289"
  )
)
