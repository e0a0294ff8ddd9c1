"""Excel's functions: what each parameter takes, and how the name is stored in a file."""

from typing import NamedTuple

# One letter to a parameter. Those after `|` are optional; `*` repeats the last, and `**` the last two.
#   v  one value: given a range, an old formula intersects it and a new one spills
#   r  a range as a whole
#   a  an array: even an old formula works out the argument cell by cell
#   p  passed on as the result, as the branches of IF are
# A leading `+` marks a name that is stored with `_xlfn.`.
_SIGNATURES = {
    "": "FALSE NA NOW PI RAND TODAY TRUE",
    "v": """ABS ACOS ACOSH +ACOT +ACOTH +ARABIC ASC ASIN ASINH ATAN ATANH BAHTTEXT BIN2DEC CHAR CLEAN CODE COS COSH
        +COT +COTH +CSC +CSCH CUBESETCOUNT DATEVALUE DAY DBCS DEGREES +DETECTLANGUAGE +ENCODEURL +ERF.PRECISE ERFC
        +ERFC.PRECISE ERROR.TYPE EVEN EXP FACT FACTDOUBLE FISHER FISHERINV +GAMMA GAMMALN +GAMMALN.PRECISE +GAUSS
        HEX2DEC HOUR IMABS IMAGINARY IMARGUMENT IMCONJUGATE IMCOS +IMCOSH +IMCOT +IMCSC +IMCSCH IMEXP IMLN IMLOG10
        IMLOG2 IMREAL +IMSEC +IMSECH IMSIN +IMSINH IMSQRT +IMTAN INFO INT ISBLANK ISERR ISERROR ISEVEN ISLOGICAL ISNA
        ISNONTEXT ISNUMBER ISODD +ISOWEEKNUM ISTEXT JIS LEN LENB LN LOG10 LOWER MINUTE MONTH +MUNIT +NORM.S.INV
        NORMSDIST NORMSINV NOT OCT2DEC ODD +PHI PROPER RADIANS +SEC +SECH SECOND SIGN SIN SINH SQRT SQRTPI TAN TANH
        TIMEVALUE TRIM TYPE +UNICHAR +UNICODE UPPER VALUE +WEBSERVICE YEAR""",
    "v|v": """BIN2HEX BIN2OCT +CEILING.PRECISE DEC2BIN DEC2HEX DEC2OCT DELTA DOLLAR ERF +FLOOR.PRECISE GESTEP HEX2BIN
        HEX2OCT HYPERLINK INDIRECT ISO.CEILING LEFT LEFTB LOG OCT2BIN OCT2HEX RIGHT RIGHTB ROMAN TRUNC USDOLLAR
        +VALUETOTEXT WEEKDAY WEEKNUM""",
    "v|vv": "+CEILING.MATH FIXED +FLOOR.MATH +NUMBERVALUE +TRANSLATE",
    "v|vvv": "+SEQUENCE",
    "v|vvvv": "+IMAGE",
    "v|v*": "CONCATENATE",
    "|vvvvv": "+RANDARRAY",
    "vv": """ATAN2 BESSELI BESSELJ BESSELK BESSELY +BITAND +BITLSHIFT +BITOR +BITRSHIFT +BITXOR CEILING CHIDIST CHIINV
        +CHISQ.DIST.RT +CHISQ.INV +CHISQ.INV.RT COMBIN +COMBINA +DAYS +DECIMAL DOLLARDE DOLLARFR ECMA.CEILING EDATE
        EFFECT EOMONTH EXACT +FILTERXML FLOOR IMDIV IMPOWER IMSUB MOD MROUND NOMINAL +NORM.S.DIST PERMUT +PERMUTATIONA
        POWER QUOTIENT RANDBETWEEN REPT ROUND ROUNDDOWN ROUNDUP +T.DIST.2T +T.DIST.RT +T.INV +T.INV.2T TEXT TINV""",
    "vv|v": "+BASE COMPLEX DAYS360 FIND FINDB +REGEXTEST SEARCH SEARCHB YEARFRAC",
    "vv|vv": "+REGEXEXTRACT",
    "vv|vvv": "ADDRESS",
    "vvv": """+BINOM.INV +CHISQ.DIST CONFIDENCE +CONFIDENCE.NORM +CONFIDENCE.T CONVERT CRITBINOM CUBEMEMBERPROPERTY DATE
        DATEDIF +EXPON.DIST EXPONDIST +F.DIST.RT +F.INV +F.INV.RT FDIST FINV +GAMMA.INV GAMMAINV LOGINV +LOGNORM.INV
        LOGNORMDIST MID MIDB NEGBINOMDIST +NORM.INV NORMINV +PDURATION POISSON +POISSON.DIST +RRI SLN STANDARDIZE
        +T.DIST TBILLEQ TBILLPRICE TBILLYIELD TDIST TIME""",
    "vvv|v": "+BINOM.DIST.RANGE COUPDAYBS COUPDAYS COUPDAYSNC COUPNCD COUPNUM COUPPCD CUBEKPIMEMBER SUBSTITUTE",
    "vvv|vv": "+BETA.INV BETADIST BETAINV FV NPER PMT PV +REGEXREPLACE",
    "vvv|vvv": "RATE",
    "vvv|v*": "RTD",
    "vvvv": """+BINOM.DIST BINOMDIST +F.DIST +GAMMA.DIST GAMMADIST HYPGEOMDIST ISPMT +LOGNORM.DIST +NEGBINOM.DIST
        +NORM.DIST NORMDIST REPLACE REPLACEB SYD WEIBULL +WEIBULL.DIST""",
    "vvvv|v": "ACCRINTM DB DDB DISC INTRATE PRICEDISC RECEIVED YIELDDISC",
    "vvvv|vv": "+BETA.DIST IPMT PPMT",
    "vvvvv": "+HYPGEOM.DIST",
    "vvvvv|v": "DURATION MDURATION PRICEMAT YIELDMAT",
    "vvvvv|vv": "VDB",
    "vvvvvv": "CUMIPMT CUMPRINC",
    "vvvvvv|v": "AMORDEGRC AMORLINC PRICE YIELD",
    "vvvvvv|vv": "ACCRINT",
    "vvvvvvv|v": "ODDLPRICE ODDLYIELD",
    "vvvvvvvv|v": "ODDFPRICE ODDFYIELD",
    "r": """+ANCHORARRAY AREAS COUNTBLANK +FORMULATEXT +ISFORMULA +ISOMITTED ISREF N PHONETIC +SINGLE T +_TRO_ALL
        +_TRO_LEADING +_TRO_TRAILING""",
    "|r": "COLUMN ROW +SHEET +SHEETS",
    "r|r*": """AND AVEDEV AVERAGE AVERAGEA +CONCAT COUNT COUNTA DEVSQ GEOMEAN HARMEAN KURT MAX MAXA MEDIAN MIN MINA OR
        PRODUCT SKEW +SKEW.P STDEV +STDEV.P +STDEV.S STDEVA STDEVP STDEVPA SUM SUMSQ VAR +VAR.P +VAR.S VARA VARP VARPA
        +XOR""",
    "r|vv": "+TRIMRANGE",
    "rv": """COUNTIF LARGE PERCENTILE +PERCENTILE.EXC +PERCENTILE.INC QUARTILE +QUARTILE.EXC +QUARTILE.INC SMALL
        TRIMMEAN""",
    "rv|r": "AVERAGEIF SUMIF",
    "rv|v": "PERCENTRANK +PERCENTRANK.EXC +PERCENTRANK.INC +Z.TEST ZTEST",
    "rv|rv**": "COUNTIFS",
    "rrv|rv**": "AVERAGEIFS +MAXIFS +MINIFS SUMIFS",
    "rrr": "DAVERAGE DCOUNT DCOUNTA DGET DMAX DMIN DPRODUCT DSTDEV DSTDEVP DSUM DVAR DVARP",
    "rvv": "MIRR",
    "rvv|vv": "OFFSET",
    "v|r": "CELL",
    "vr|v": "MATCH RANK +RANK.AVG +RANK.EQ",
    "vrv|v": "HLOOKUP VLOOKUP",
    "vr|r*": "NPV SUBTOTAL",
    "vr|v*": "GETPIVOTDATA",
    "vvr|r*": "+TEXTJOIN",
    "vva|r*": "+AGGREGATE",
    "vv|a": "NETWORKDAYS WORKDAY",
    "vv|va": "NETWORKDAYS.INTL WORKDAY.INTL",
    "v|pp": "IF",
    "vp": "IFERROR +IFNA",
    "vp|p*": "CHOOSE",
    "vp|vp**": "+IFS",
    "vvp|p*": "+SWITCH",
    "a": "COLUMNS MDETERM MINVERSE ROWS TRANSPOSE",
    "a|v": "+ARRAYTOTEXT IRR",
    "a|vv": "+TOCOL +TOROW +UNIQUE",
    "a|avv": "LINEST LOGEST +SORT",
    "a|aav": "GROWTH TREND",
    "a|a*": """+COPILOT CUBEMEMBER CUBERANKEDMEMBER CUBESET CUBEVALUE GCD +HSTACK IMPRODUCT IMSUM +LAMBDA LCM MODE
        +MODE.MULT +MODE.SNGL MULTINOMIAL +PY +STOCKHISTORY SUMPRODUCT +VSTACK""",
    "aa": """+BYCOL +BYROW +CHISQ.TEST CHITEST CORREL COVAR +COVARIANCE.P +COVARIANCE.S +F.TEST FREQUENCY FTEST
        INTERCEPT MMULT PEARSON +PERCENTOF RSQ SLOPE STEYX SUMX2MY2 SUMX2PY2 SUMXMY2""",
    "aa|a": "+FILTER +REDUCE +SCAN",
    "aa|v": "XIRR",
    "aa|vv": "+FORECAST.ETS.SEASONALITY",
    "aa|a*": "+CHOOSECOLS +CHOOSEROWS +MAP +SORTBY",
    "aaa|a*": "+GROUPBY +LET +PIVOTBY",
    "aav|v": "PROB",
    "aav|vvv": "+FORECAST.ETS.STAT",
    "aavv": "+T.TEST TTEST",
    "av|v": "+DROP +TAKE +WRAPCOLS +WRAPROWS",
    "av|vv": "+EXPAND INDEX",
    "va": "FVSCHEDULE",
    "va|a": "LOOKUP",
    "va|vv": "+XMATCH",
    "va|avvv": "+TEXTSPLIT",
    "va|vvvv": "+TEXTAFTER +TEXTBEFORE",
    "vaa": "FORECAST +FORECAST.LINEAR XNPV",
    "vaa|avv": "+XLOOKUP",
    "vaa|vvv": "+FORECAST.ETS",
    "vaa|vvvv": "+FORECAST.ETS.CONFINT",
    "vva": "+MAKEARRAY",
    "vvva": "SERIESSUM",
}
_WORKSHEET_ONLY = {"FILTER", "SORT", "PY"}
_MOST_ARGUMENTS = 255


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These can give several cells, whatever their arguments are.
GIVING_ARRAYS = words(
    """ANCHORARRAY BYCOL BYROW CHOOSECOLS CHOOSEROWS DROP EXPAND FILTER FILTERXML FREQUENCY GROUPBY GROWTH
    HSTACK INDIRECT LAMBDA LET LINEST LOGEST MAKEARRAY MAP MINVERSE MMULT MODE.MULT MUNIT OFFSET PIVOTBY RANDARRAY
    REDUCE REGEXEXTRACT SCAN SEQUENCE SORT SORTBY STOCKHISTORY TAKE TEXTSPLIT TOCOL TOROW TRANSPOSE TREND TRIMRANGE
    UNIQUE VSTACK WRAPCOLS WRAPROWS _TRO_ALL _TRO_LEADING _TRO_TRAILING"""
)


class Function(NamedTuple):
    name: str
    stored_name: str
    parameters: str
    required: int
    repeating: int

    @property
    def most(self) -> int:
        return _MOST_ARGUMENTS if self.repeating else len(self.parameters)

    def parameter(self, index: int) -> str:
        """The letter of the parameter that takes an argument, counted from 0."""
        beyond = index - len(self.parameters)
        if beyond < 0:
            return self.parameters[index]
        return self.parameters[beyond % self.repeating - self.repeating] if self.repeating else "v"


def _function(entry: str, signature: str) -> Function:
    name = entry.removeprefix("+")
    prefix = "" if name == entry else "_xlfn._xlws." if name in _WORKSHEET_ONLY else "_xlfn."
    required, _, optional = signature.rstrip("*").partition("|")
    return Function(name, prefix + name, required + optional, len(required), signature.count("*"))


FUNCTIONS = {
    entry.removeprefix("+"): _function(entry, signature)
    for signature, entries in _SIGNATURES.items()
    for entry in entries.split()
}


def plain_name(stored: str) -> str:
    """A function's or parameter's name without its storage prefixes."""
    while stored[:6].lower() in ("_xlfn.", "_xlws.", "_xlpm.", "_xlop.") or stored[:7].lower() == "_xleta.":
        stored = stored.partition(".")[2]
    return stored


def find_function(name: str) -> Function | None:
    return FUNCTIONS.get(plain_name(name).upper())
