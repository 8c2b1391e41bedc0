format: 1
library: statsmodels
aliases: {sm: statsmodels.api}
calls:
  - role: estimator
    names: [api.OLS, api.WLS, api.GLS, api.GLM, api.Logit, api.Probit, api.MNLogit, api.Poisson, api.RLM, api.GEE,
            api.QuantReg]
    traits: [holds-data, inferential]
    arguments: {label: {position: 0, keyword: endog}, features: {position: 1, keyword: exog}}
  - role: estimator
    names: [formula.api.ols, formula.api.logit, formula.api.glm, formula.api.probit, formula.api.poisson,
            api.OLS.from_formula, api.GLM.from_formula, api.Logit.from_formula]
    traits: [holds-data, inferential]
    arguments: {formula: {position: 0}, features: {position: 1, keyword: data}}
  - role: estimator
    names: [api.GEE.from_formula, formula.api.gee]
    traits: [holds-data, inferential]
    arguments: {formula: {position: 0}, features: {position: 2, keyword: data}}
  - role: estimator
    names: [tsa.api.ARIMA, tsa.api.SARIMAX, tsa.api.AutoReg, tsa.api.VAR, tsa.api.VARMAX,
            tsa.api.ExponentialSmoothing, tsa.api.SimpleExpSmoothing, tsa.api.Holt]
    former: [tsa.ARMA, tsa.AR]
    traits: [holds-data, inferential]
    arguments: {label: {position: 0, keyword: endog}, features: {keyword: exog}}
    methods:
      - role: predict
        names: [forecast, predict, get_forecast, get_prediction]
        traits: [forecast]
  - role: keep
    names: [api.add_constant]
  - role: two-sided
    names: [tsa.api.seasonal_decompose]
    arguments: {two-sided: {keyword: two_sided}}
  - role: two-sided
    names: [tsa.api.STL, tsa.filters.hp_filter.hpfilter, nonparametric.api.lowess]
object-attributes:
  - role: importances
    names: [pvalues, tvalues]
